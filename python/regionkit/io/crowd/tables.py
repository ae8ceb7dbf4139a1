"""Tables with a row for each box, or for each viewing."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.consensus.columns import bad_coordinates, first_bad_row
from regionkit.io.crowd import zooniverse
from regionkit.io.crowd.crowd import Crowd, repeated
from regionkit.io.crowd.details import size_details
from regionkit.io.crowd.scores import OWN_FIELD, USUAL_SCORES, check_scores
from regionkit.io.crowd.unused_columns import check_names, check_values
from regionkit.io.delimited import Cells, read_delimited
from regionkit.io.files import by_suffix
from regionkit.io.headers import (
    IMAGE_SIZE_ROLES,
    Header,
    HeaderError,
    RoleFinder,
    Roles,
    make_corners,
    plain_name,
)

PARQUET_SUFFIXES = (".parquet", ".pq")
ONLY_IMAGE = "0"
MODELS = ("model", "model_name", "model_id", "detector")
IGNORED = ("ignore", "iscrowd")  # as in COCO


def read_box_table(path: Path, named: Mapping[str, str]) -> Crowd:
    """Read boxes. A row without coordinates says that someone saw the image and drew nothing."""
    try:
        cells = _read_boxes(path, named)
    except InputError:
        if "score" in named:
            raise
        # A `confidence` may hold words, which `check_values` asks about. Other faults recur.
        cells = _read_boxes(path, {**named, "score": ""})
    if not cells.number_roles:
        return zooniverse.parse_zooniverse(cells, named)
    count = len(cells.rows)
    images = _images(cells)
    check_values(cells, named, images)
    people = cells.filled("annotator") if "annotator" in cells.texts else repeated(None, count)
    labels = cells.texts["label"] if "label" in cells.texts else repeated(None, count)

    boxes = np.ascontiguousarray(cells.numbers[:, :4])
    blank = np.flatnonzero(np.isnan(boxes[:, 0]))
    blank = blank[np.isnan(boxes[blank]).all(axis=1)]
    boxes[blank] = 0
    _make_corners(boxes, cells)
    crowd = Crowd(boxes, images, people, labels, images.take(blank), people.take(blank))
    if "score" in cells.roles:
        scores = np.ascontiguousarray(cells.numbers[:, -1])
        rows, name = np.delete(cells.rows, blank), cells.header[cells.roles["score"]]
        check_scores(np.delete(scores, blank), name, named, lambda at: f"row {rows[at]}")
        crowd = replace(crowd, scores=scores)
    if "image_width" in cells.number_roles:
        crowd = _with_sizes(crowd, cells, named)
    boxes[_ignored_rows(cells)] = 0
    crowd = replace(crowd, is_merged=OWN_FIELD in cells.header and crowd.anonymous)
    return crowd.take(np.delete(np.arange(count), blank)) if len(blank) else crowd


def read_viewings(path: Path, named: Mapping[str, str]) -> Crowd:
    """Read who saw which image. Its columns have the names in `named`, or usual ones."""

    def find_roles(names: list[str]) -> Roles | None:
        return _viewing_roles(Header(names, named)) or _viewing_roles(Header(names, {}))

    cells = _read(path, find_roles, "the columns image and annotator")
    nothing = repeated(None, 0)
    viewings = _images(cells), cells.filled("annotator")
    return Crowd(np.zeros((0, 4)), nothing, nothing, nothing, *viewings)


def _read_boxes(path: Path, named: Mapping[str, str]) -> Cells:
    wanted = "a box's columns, such as x1, y1, x2, y2 or x, y, width, height"
    return _read(path, lambda names: _crowd_roles(Header(names, named)), wanted)


def _crowd_roles(header: Header) -> Roles | None:
    export = {name: header.find(name) for name in zooniverse.COLUMNS}
    if None not in export.values():
        export[zooniverse.METADATA] = header.find(zooniverse.METADATA)
        return {name: at for name, at in export.items() if at is not None}
    if (box := header.box_roles()) is None:
        return None
    roles = header.id_roles() | box | header.image_size_roles(box)
    roles |= _score_roles(header, roles)
    check_names(header, roles)
    return roles


def _score_roles(header: Header, roles: Roles) -> Roles:
    """Find the scores and, if no annotator was found, the models that gave them."""
    if "score" in header.named:
        score = header.find(header.named["score"]) if header.named["score"] else None
    else:
        score = None if OWN_FIELD in header.cells else header.find(*USUAL_SCORES)
    if score is None:
        return {}
    model = None if "annotator" in {*roles, *header.named} else header.find(*MODELS)
    return {"score": score} | ({} if model is None else {"annotator": model})


def _viewing_roles(header: Header) -> Roles | None:
    roles = {role: at for role, at in header.id_roles().items() if role != "label"}
    if "annotator" not in roles and (model := header.find(*MODELS)) is not None:
        roles["annotator"] = model
    return roles if roles.keys() >= {"image", "annotator"} else None


def _read(path: Path, find_roles: RoleFinder, wanted: str) -> Cells:
    read = by_suffix(path, dict.fromkeys(PARQUET_SUFFIXES, _read_parquet), default=read_delimited)
    if (cells := read(path, find_roles)) is None:
        raise HeaderError(f"has no header with {wanted}. Name others with --columns ROLE=NAME")
    return cells


def _read_parquet(path: Path, find_roles: RoleFinder) -> Cells | None:
    from regionkit.io.crowd.parquet import read_parquet  # needs an extra

    return read_parquet(path, find_roles)


def _images(cells: Cells) -> Ids:
    """Return each row's image; with a column of frames, as `image#frame`."""
    count = len(cells.rows)
    images = cells.filled("image") if "image" in cells.texts else repeated(ONLY_IMAGE, count)
    if "frame" not in cells.texts:
        return images
    frames = cells.filled("frame")
    span = len(frames.names)
    pairs, rows = np.unique(
        images.codes.astype(np.int64) * span + frames.codes, return_inverse=True
    )
    names = map("{}#{}".format, images.names[pairs // span], frames.names[pairs % span])
    return Ids.of(list(names), "images").take(rows)


def _ignored_rows(cells: Cells) -> Array:
    """Find the rows that mark a crowd, or a region to ignore, and not one object."""
    flags = {at for at, name in enumerate(cells.header) if plain_name(name) in IGNORED}
    is_ignored = np.zeros(len(cells.rows), bool)
    for codes, values in cells.read_others(sorted(flags - {*cells.roles.values()})).values():
        is_set = [value.lower() in ("1", "1.0", "1,0", "true", "yes") for value in values]
        is_ignored |= np.array(is_set, bool)[codes]
    return is_ignored


def _make_corners(numbers: Array, cells: Cells) -> None:
    if (at := first_bad_row(numbers)) is not None:
        empty = np.isnan(numbers[at]).any()
        problem = "some of its coordinates are empty" if empty else bad_coordinates(numbers[at])
        raise InputError(f"row {cells.rows[at]}: {problem}")
    make_corners(numbers, cells.number_roles)


def _with_sizes(crowd: Crowd, cells: Cells, named: Mapping[str, str]) -> Crowd:
    """Add the images' sizes. A plain `width` may also be the box's own, said again."""
    sizes, images = cells.numbers[:, 4:6], crowd.images
    width, height = (cells.header[cells.roles[role]] for role in IMAGE_SIZE_ROLES)
    known = np.flatnonzero((sizes[:, 0] > 0) & (sizes[:, 1] > 0))
    given, codes = sizes[known], images.codes[known]
    of_image = np.zeros((len(images.names), 2))
    of_image[codes] = given
    if "image_width" not in named and plain_name(width) in ("width", "w"):
        excess = abs(crowd.boxes[known, 2:] - crowd.boxes[known, :2]) - given
        if (abs(excess) <= 1).all():
            return crowd
        if not np.array_equal(of_image[codes], given) or (excess > 0).all():
            raise InputError(
                f"its column {width} is neither the boxes' width nor one width for each image. "
                f"Give --columns width={width} height={height} if it is the former, "
                f"image_width={width} if it is the image's, or image_width= to leave it out"
            )
    sized = np.flatnonzero(of_image[:, 0])
    details = size_details(zip(images.names[sized], of_image[sized].tolist(), strict=True))
    return replace(crowd, image_sizes=sizes, image_details=details)
