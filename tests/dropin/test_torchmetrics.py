import pickle

import numpy as np
import pytest
from PIL import Image

torch = pytest.importorskip("torch")
torchmetrics = pytest.importorskip("torchmetrics")

from regionkit.dropin.torchmetrics import MulticlassJaccardIndex  # noqa: E402

Peer = torchmetrics.classification.MulticlassJaccardIndex


def batches(void, logits):
    rng = np.random.default_rng(0)
    for classes in 2, 4:  # of 6, so some are absent
        target = rng.choice([*range(classes), void or 0], (2, 9, 7))
        preds = rng.random((2, 6, 9, 7)) - 9 * (np.arange(6) > classes)[:, None, None]
        yield torch.tensor(preds if logits else preds.argmax(1)), torch.tensor(target)


@pytest.mark.parametrize("average", ["macro", "micro", "weighted", "none", None])
@pytest.mark.parametrize("void", [None, 0, 255, -1])
@pytest.mark.parametrize(("logits", "zero_division", "validate"), [(0, 0, True), (1, 1, False)])
def test_equals_the_peer(average, void, logits, zero_division, validate):
    ours, peer = (
        c(6, average, void, validate, zero_division) for c in (MulticlassJaccardIndex, Peer)
    )
    for batch in batches(void, logits):
        torch.testing.assert_close(ours(*batch), peer(*batch))
        ours.update(*batch)
        peer.update(*batch)
        torch.testing.assert_close(ours.compute(), peer.compute())
    assert torch.equal(ours.confmat, peer.confmat)


@pytest.mark.parametrize("average", ["macro", "micro", "weighted", "none"])
@pytest.mark.parametrize("size", [0, 3])
def test_nothing_but_void(average, size):
    batch = torch.full((size,), 9), torch.full((size,), 255)
    ours, peer = (kind(3, average, 255)(*batch) for kind in (MulticlassJaccardIndex, Peer))
    torch.testing.assert_close(ours, peer, equal_nan=True)


def test_it_is_a_metric():
    def collection(kind):
        metrics = {"all": kind(6), "each": kind(6, None, dist_sync_on_step=True)}
        return torchmetrics.MetricCollection(metrics)

    ours, peer = collection(MulticlassJaccardIndex), collection(Peer)
    for batch in batches(None, logits=True):
        ours.update(*batch)
        peer.update(*batch)
        torch.testing.assert_close(ours(*batch), peer(*batch))
    torch.testing.assert_close(pickle.loads(pickle.dumps(ours)).clone().compute(), peer.compute())
    ours.reset()
    assert not ours["all"].confmat.any()


def test_a_subclass_may_replace_compute():
    class Percent(MulticlassJaccardIndex):
        def compute(self):
            return 100 * super().compute()

    assert Percent(2)(torch.tensor([0, 1]), torch.tensor([0, 1])) == 100


def test_a_void_prediction_is_a_miss_and_invalid_labels_are_refused():
    metric = MulticlassJaccardIndex(3, ignore_index=255)
    metric.update(torch.tensor([0, 255]), torch.tensor([0, 0]))
    with pytest.raises(ValueError, match="pred holds 3"):
        metric.update(torch.tensor([3]), torch.tensor([0]))
    assert metric.compute() == 0.5


@pytest.mark.parametrize("options", [{"average": "samples"}, {"top_k": 2}])
def test_unknown_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        MulticlassJaccardIndex(3, **options)


def test_real_masks(real_data):
    paths = sorted((real_data / "semantic/camvid11/testannot").iterdir())[:2]
    batch = [torch.tensor(np.array(Image.open(path))) for path in paths]
    ours, peer = (kind(12, ignore_index=11) for kind in (MulticlassJaccardIndex, Peer))
    torch.testing.assert_close(ours(*batch), peer(*batch))


def test_members_of_a_collection_that_share_their_states_count_a_batch_once():
    pred, truth = torch.tensor([0, 1, 2, 2]), torch.tensor([0, 2, 1, 2])
    scores = []
    for kind in Peer, MulticlassJaccardIndex:
        collection = torchmetrics.MetricCollection({"macro": kind(3), "micro": kind(3, "micro")})
        collection.update(pred, truth)
        collection(truth, truth)
        scores.append({name: float(score) for name, score in collection.compute().items()})
    assert scores[1] == pytest.approx(scores[0])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_model_that_holds_it_can_be_scripted():
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.iou = MulticlassJaccardIndex(3)

        def forward(self, x):
            return x + 1

    assert torch.jit.script(Model())(torch.ones(1)) == 2
    assert torch.jit.script(MulticlassJaccardIndex(3)).num_classes == 3


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16])
def test_counts_stay_exact_under_any_dtype(dtype):
    metric, labels = MulticlassJaccardIndex(3), torch.arange(300_003) % 3
    metric.update(labels, labels)
    metric.set_dtype(dtype).update(labels, labels * 0)
    assert metric.confmat[0].tolist() == [200_002, 100_001, 100_001]
    metric.reset()
    assert metric(labels, labels) == 1
