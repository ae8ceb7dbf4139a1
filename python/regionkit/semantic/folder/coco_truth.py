"""Semantic truth from a COCO file of objects' outlines. Class 0 is all that they leave."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from regionkit._base.arrays import Array
from regionkit._base.checks import listing, whole_number
from regionkit._base.errors import InputError
from regionkit.io.coco import CocoIndex, file_name
from regionkit.io.coco_masks import draw_labels
from regionkit.io.documents import expecting, read_json
from regionkit.io.files import PathLike, blaming
from regionkit.io.limits import check_pixels
from regionkit.io.names import photo_name
from regionkit.semantic.inputs import MAX_CLASSES
from regionkit.semantic.presets import IdKind
from regionkit.semantic.result import SemanticResult

_GIVE_TRAIN = (
    "If the predictions number the categories 1, 2, 3... in the order of their ids, give "
    "--truth-ids train (truth_ids)"
)


def is_coco(truth: PathLike) -> bool:
    """Tell whether the truth is given as a COCO file, and not as a folder."""
    return os.fspath(truth).lower().endswith(".json") and not os.path.isdir(truth)


class CocoTruth:
    """Stands in for a folder of masks, each named as its photo is.

    A class's number is its category's id, or with train ids that id's place among them, from 1.
    """

    def __init__(self, path: PathLike, ids: IdKind | None, num_classes: int | None) -> None:
        self.path, self._is_settled = path, ids is not None or num_classes is not None
        self._drawings: dict[str, Callable[[], Array]] = {}
        with blaming(path):
            coco = read_json(path)
            with expecting("a COCO dataset"):
                index = CocoIndex(coco)
                numbers = _class_numbers(index, coco["annotations"], ids, num_classes)
                self._add_images(index, coco["annotations"], numbers)
        names = {0: "background"} | {numbers[key]: index.categories[key] for key in numbers}
        self.class_names = [names.get(number) for number in range(max(names) + 1)]
        self.files = list(self._drawings)

    def drawing(self, mask_path: str) -> Callable[[], Array]:
        """Return what draws one of `files`, given by its full path below the COCO file's."""
        return self._drawings[mask_path[len(os.path.join(Path(self.path).absolute(), "")) :]]

    def check_numbering(self, result: SemanticResult) -> None:
        """Refuse predictions of numbers that no category has, unless the user chose the reading."""
        predicted = result.confusion.sum(0).nonzero()[0].tolist()
        if self._is_settled or len(result.class_names) != len(self.class_names):
            return
        if unused := [number for number in predicted if self.class_names[number] is None]:
            raise InputError(
                f"{result.method} predicts {listing(unused)}, but {self.path} has no such "
                f"category. {_GIVE_TRAIN}; if they do hold its ids, give --truth-ids label"
            )

    def _add_images(self, index: CocoIndex, annotations: Any, numbers: dict[Any, int]) -> None:
        objects: dict[Any, list[tuple[int, Any]]] = {key: [] for key in index.images}
        for item in annotations:
            if not item.get("segmentation"):
                raise InputError(f"annotation {item.get('id')} has no polygon or run lengths")
            objects[index.image_of(item)].append(
                (numbers[item["category_id"]], item["segmentation"])
            )
        for key, image in index.images.items():
            height, width = (
                whole_number(image[s], f"image {key}'s {s}", 1) for s in ("height", "width")
            )
            check_pixels(width, height)
            if (file := f"{photo_name(file_name(image))}.png") in self._drawings:
                raise InputError(f"has more than one image named {file_name(image)}")
            self._drawings[file] = partial(draw_labels, height, width, objects[key])


def _class_numbers(
    index: CocoIndex, annotations: Any, ids: IdKind | None, num_classes: int | None
) -> dict[Any, int]:
    if any("segments_info" in item for item in annotations):
        raise InputError("is panoptic, and holds no outlines: give the folder of semantic masks")
    used = {item["category_id"] for item in annotations}
    if unknown := used - index.categories.keys():
        raise InputError(f"uses categories that it does not list: {listing(unknown)}")
    # Some tools list the background as category 0, and Roboflow the project, which nothing has.
    has_class_0 = 0 in used and index.categories[0].lower() != "background"
    keys = sorted(key for key in index.categories if key != 0 or has_class_0)
    is_train = ids == "train" or (ids is None and num_classes == len(keys) + 1)
    if not is_train and (
        has_class_0 or not 0 <= min(keys, default=0) <= max(keys, default=0) < MAX_CLASSES
    ):
        raise InputError(
            f"has categories {keys[0]} to {keys[-1]}, and 0 is the background. {_GIVE_TRAIN}"
        )
    numbers = {key: place if is_train else key for place, key in enumerate(keys, 1)}
    return {0: 0} | numbers if 0 in used else numbers
