"""`regionkit segment`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit.cli.output import JsonFlag, show
from regionkit.cli.photos import ChannelAxis, Page, ValueRange
from regionkit.io.files import blaming, check_output
from regionkit.io.images import lift_pillow_limit, read_photo
from regionkit.proposals.formats.segments import write_labels, write_segment_image
from regionkit.proposals.pixels import as_bytes, as_image
from regionkit.proposals.ranges import Range
from regionkit.proposals.segmentation import as_mask, scaled_within
from regionkit.proposals.segmentation import segment as segment_pixels
from regionkit.report.pictures import draw_segments


@dataclass(frozen=True, repr=False, eq=False)
class _Summary(Result):
    out: str
    width: int
    height: int
    num_segments: int
    value_range: Range

    def tables(self) -> list[Table]:
        row = [self.width, self.height, self.num_segments]
        black, white = self.value_range
        note = f"Values from {black:g} to {white:g} were taken for black to white."
        return [Table(f"Segments in {self.out}", ["Width", "Height", "Segments"], [row], note)]


def segment(
    image: Path,
    /,
    *,
    out: Path,
    k: float = 100,
    sigma: float = 0.8,
    min_size: int = 50,
    connectivity: Literal[4, 8] = 8,
    mask: Path | None = None,
    labels: bool = False,
    value_range: ValueRange = None,
    page: Page = None,
    channel_axis: ChannelAxis = None,
    ignore_exif: bool = False,
    as_json: JsonFlag = False,
) -> None:
    """Split one photo into regions, by Felzenszwalb and Huttenlocher's graph segmentation.

    Parameters
    ----------
    image
        The photo.
    out
        An image file for a picture of the regions, or a .npy file for each pixel's region number.
    k
        Larger values give larger regions. It is in the units of 0 to 255 pixel values.
    sigma
        The blur applied first, in pixels.
    min_size
        The fewest pixels in a region.
    connectivity
        The number of neighbours that a pixel has.
    mask
        An image that is black where the photo has no data. Those pixels belong to no region.
    labels
        Write region numbers, and not a picture, to a 16-bit .png or a 32-bit .tif.
    ignore_exif
        Use the pixels as they are stored, and do not turn the photo upright by its EXIF tag.
    """
    check_output(out, image, mask)
    lift_pillow_limit()
    photo = read_photo(image, not ignore_exif, page=page, channel_axis=channel_axis)
    with blaming(image):
        photo = as_image(photo)
    valid = None
    if mask:
        with blaming(mask):
            valid = as_mask(np.atleast_3d(read_photo(mask, not ignore_exif)).max(axis=2), photo)
    with blaming(image):
        pixels, white, used_range = scaled_within(photo, valid, value_range)
    regions = segment_pixels(
        pixels, 255 / white, k, sigma, min_size, connectivity, "skimage", valid
    )
    if labels or out.suffix.lower() == ".npy":
        write_labels(out, regions)
    else:
        write_segment_image(
            out, draw_segments(as_bytes(photo, used_range if mask else value_range)[0], regions)
        )
    height, width = regions.shape
    show(_Summary(str(out), width, height, int(regions.max()) + 1, used_range), as_json)
