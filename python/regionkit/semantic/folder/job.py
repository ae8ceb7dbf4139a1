"""The work done on each image of a semantic folder run: read its masks and count their pairs."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core.png import PlainPng
from regionkit.io.files import blaming
from regionkit.io.geometry import stated_spacing
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask
from regionkit.io.png import read_plain_pngs, without_pixels
from regionkit.semantic.black_and_white import WhiteSides, white_in_image
from regionkit.semantic.class_axis import refuse_extra_axis
from regionkit.semantic.folder.dataset_truth import read_truth
from regionkit.semantic.folder.palettes import refuse_renumbered
from regionkit.semantic.folder.reading import Labels, MaskReader
from regionkit.semantic.inputs import whole_labels
from regionkit.semantic.masks import Masks, as_classes
from regionkit.semantic.measures.chosen import Chosen, MaskMeasures
from regionkit.semantic.measures.instance_iou import check_instance_ids
from regionkit.semantic.pairs import CountedImage, ImageFiles, count_pairs
from regionkit.semantic.protocol import Protocol

# An image's counts, and the ways in which its prediction and its truth were read.
CountedFiles: TypeAlias = tuple[CountedImage, tuple[str, ...], tuple[str, ...]]


class ShapeMismatch(NamedTuple):
    """A prediction whose shape is not its truth's."""

    path: str
    shape: tuple[int, ...]
    true_shape: tuple[int, ...]


class CountImage:
    """Counts one image's files. Only the few values that occur are looked up, never each pixel.

    There is a reader for each model. The `chosen` measures are those that need whole masks.
    """

    def __init__(self, readers: Sequence[MaskReader], chosen: Chosen) -> None:
        self.readers, self._chosen = readers, chosen
        self._measures = [MaskMeasures(reader.protocol, chosen) for reader in readers]

    def __call__(self, image: Sequence[ImageFiles]) -> list[CountedFiles | ShapeMismatch]:
        """Count each model's prediction against the truth, which is read once."""
        files = image[0]
        if not (self._chosen.measures or files.draw_truth) and self.readers[0].threshold is None:
            try:
                if counted := self._count_plain_pngs(image):
                    return counted
            except InputError:
                pass  # the general way reads other files, and says what is wrong with bad ones
        truth = self._read_truth(files)
        instances = _read_instances(files.instances) if files.instances else None
        return [self._count(model, own, truth, instances) for model, own in enumerate(image)]

    def read_masks(self, model: int, white: WhiteSides, files: ImageFiles) -> tuple[Array, Array]:
        """Read a scored image's prediction and truth again, as `as_classes` gives them."""
        reader = self.readers[model]
        pred, truth = reader.read_pair(files, self._read_truth(files))
        masks = _as_masks(reader, pred, truth, _count_pairs(reader, pred, truth))
        return as_classes(masks, reader.protocol.with_white(white))

    def _read_truth(self, files: ImageFiles) -> Mask:
        if files.draw_truth:
            with blaming(files.truth):
                return Mask(files.draw_truth())
        return read_truth(files.truth, self.readers[0].protocol.dataset)

    def _count(
        self, model: int, files: ImageFiles, true_mask: Mask, instances: Array | None
    ) -> CountedFiles | ShapeMismatch:
        reader = self.readers[model]
        pred, truth = reader.read_pair(files, true_mask)
        shapes = pred.mask.pixels.shape, truth.mask.pixels.shape
        if shapes[0] != shapes[1]:
            return ShapeMismatch(files.pred, *shapes)
        masks = _as_masks(reader, pred, truth, _count_pairs(reader, pred, truth))
        image = CountedImage(masks.values, {}, files)
        if self._chosen.measures:
            check_values(image, reader.protocol)
            with blaming(files.truth):
                spacing = self._chosen.spacing
                if spacing is None and self._chosen.needs_spacing:
                    spacing = stated_spacing(true_mask.geometry)
                measured = self._measures[model](masks._replace(spacing=spacing))
            image = image._replace(measured=measured)
        if instances is not None:
            with blaming(files.instances):
                if instances.shape != shapes[0]:
                    raise InputError(
                        f"has shape {instances.shape}, but its labels have {shapes[0]}"
                    )
                image = _with_instances(image, reader, pred, count_pairs(masks.pred, instances))
        return image, pred.ways, truth.ways

    def _count_plain_pngs(self, image: Sequence[ImageFiles]) -> list[CountedFiles | ShapeMismatch]:
        true_paths = (
            [image[0].truth, image[0].instances] if image[0].instances else [image[0].truth]
        )
        pngs = read_plain_pngs([files.pred for files in image] + true_paths)
        truths = pngs[len(image) :]
        return [
            (_count_plain(reader, files, pred, *truths), (), ())
            for reader, files, pred in zip(self.readers, image, pngs, strict=False)
        ]


def check_values(image: CountedImage, protocol: Protocol) -> None:
    """Raise an error that names the file, if either holds a value that `protocol` does not know."""
    with blaming(image.files.truth):
        protocol.truth.check(image.pairs[:, 1], "truth", "the truth")
    with blaming(image.files.pred):
        protocol.pred.check(image.pairs[:, 0], "pred", "the prediction")


def _count_plain(
    reader: MaskReader,
    files: ImageFiles,
    pred: PlainPng,
    truth: PlainPng,
    instances: PlainPng | None = None,
) -> CountedImage:
    stored = pred.count_pairs(truth)
    if not (reader.colours or pred.has_palette or truth.has_palette or instances):
        return CountedImage(stored, {}, files)
    sides = Labels(files.pred, without_pixels(pred)), Labels(files.truth, without_pixels(truth))
    image = CountedImage(_as_masks(reader, *sides, stored).values, {}, files)
    if instances:
        return _with_instances(image, reader, sides[0], pred.count_pairs(instances))
    return image


def _count_pairs(reader: MaskReader, pred: Labels, truth: Labels) -> Array:
    pixels = pred.mask.pixels, truth.mask.pixels
    with blaming(pred.path):
        is_volume = pixels[1].ndim > 2 and "V" not in (side.dtype.kind for side in pixels)
        if is_volume and reader.output.class_axis is None and not _has_no_channels(truth.mask):
            refuse_extra_axis(*pixels, reader.protocol.num_classes)
        return count_pairs(*pixels)


def _has_no_channels(mask: Mask) -> bool:
    """Tell whether the header says that every axis is in space. A TIFF's pages may be anything."""
    grid = mask.geometry
    return grid is not None and grid.format != "TIFF" and grid.shape == mask.pixels.shape


def _as_masks(reader: MaskReader, pred: Labels, truth: Labels, stored: Array) -> Masks:
    """Work out what the `stored` pairs of two files stand for."""
    pairs = stored.copy()
    pairs[:, 0] = reader.values(stored[:, 0], pred)
    pairs[:, 1] = reader.values(stored[:, 1], truth)
    masks = Masks(pred.mask.pixels, truth.mask.pixels, stored, pairs)
    has_palette = pred.mask.palette is not None or truth.mask.palette is not None
    if has_palette and reader.colours is None:
        reading = reader.protocol.with_white(white_in_image(pairs, reader.protocol))
        with blaming(pred.path):
            refuse_renumbered(pred.mask, truth.mask, masks, reading)
    return masks


def _read_instances(path: str) -> Array:
    with blaming(path):
        return whole_labels(read_mask(path).pixels, "an instance file")


def _with_instances(
    image: CountedImage, reader: MaskReader, pred: Labels, pairs: Array
) -> CountedImage:
    check_instance_ids(pairs[:, 1])
    pairs[:, 0] = reader.values(pairs[:, 0], pred)
    return image._replace(instance_pairs=pairs)
