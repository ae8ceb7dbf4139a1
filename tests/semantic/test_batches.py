import numpy as np
import pytest

import regionkit as rk


@pytest.mark.parametrize("batch", [1, 2])
def test_channels_that_overlap_are_not_taken_for_cases(batch):
    masks = np.zeros((batch, 4, 9, 10, 11), np.uint8)
    for channel in range(4):
        masks[:, channel, channel:6, 2:7, 3:8] = 1
    meter = rk.SemanticMeter(2, surface=True, spacing=(1, 1, 2))
    with pytest.raises(ValueError, match="regions for channels that overlap"):
        meter.update(masks, masks)
    meter.update(masks[:, :1], masks[:, :1])
    assert len(meter.result().cases.names) == batch


def test_one_image_gives_no_interval():
    meter = rk.SemanticMeter(2, per_image=True)
    meter.update([0, 1, 1], [0, 0, 1])
    interval = rk.miou_interval(meter.result())
    assert (interval.estimate, np.isnan([interval.low, interval.high]).all()) == (0.5, True)
