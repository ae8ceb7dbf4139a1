"""Which column of a table holds what."""

import csv
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeAlias

from regionkit._base.arrays import Array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError

# Each role's position in the header. The four that give a box are in the order of BOX_FORMS.
Roles: TypeAlias = dict[str, int]
# Takes a row of cells, and returns its roles if it is the header.
RoleFinder: TypeAlias = Callable[[list[str]], Roles | None]

SEPARATORS = ",;\t|"
MAX_HEADER_LINE = 100  # titles and notes may come before the header

# Spellings leave out case and punctuation; the earlier of two wins.
ID_SPELLINGS = {
    "image": "image imageid imagename imagefile imagepath imageurl img imgid imgname filename file "
    "filepath path photo picture subjectid subject frame frameid itemid item taskid task",
    "annotator": "annotator annotatorid annotatorname worker workerid rater raterid labeler "
    "labelerid labeller labellerid user userid username radid reader readerid coder volunteer "
    "completedby",
    "label": "label labelname classname class categoryname category labelid classid categoryid "
    "labels cls species",
    "frame": "",  # only where the user names it
}
BOX_FORMS = {
    ("x1", "y1", "x2", "y2"): [
        "x1 y1 x2 y2",
        "xmin ymin xmax ymax",
        "minx miny maxx maxy",
        "left top right bottom",
        "xtl ytl xbr ybr",
        "x0 y0 x1 y1",
        "x y x2 y2",
        "x y xmax ymax",
    ],
    ("x", "y", "width", "height"): ["x y", "left top", "xmin ymin", "x1 y1", "x0 y0"],
    ("cx", "cy", "width", "height"): ["cx cy", "xc yc", "xcenter ycenter", "centerx centery"],
}
BOX_ROLES = dict.fromkeys(role for form in BOX_FORMS for role in form).keys()
IMAGE_SIZE_ROLES = {"image_width": "width", "image_height": "height"}
NUMBER_ROLES = {*BOX_ROLES, *IMAGE_SIZE_ROLES, "score"}


class HeaderError(InputError):
    """A table lacks a column that it needs."""


class Header:
    """A row of column names. `named` maps roles to the user's names for them, or to "" for none."""

    def __init__(self, cells: Sequence[str], named: Mapping[str, str]) -> None:
        self.cells, self.named = list(cells), named
        self._keys = [plain_name(cell) for cell in cells]

    def find(self, *spellings: str) -> int | None:
        """Return the position of the first of `spellings` that is here."""
        for key in map(plain_name, spellings):
            if self._keys.count(key) > 1:
                raise InputError(f"has two columns named {self.cells[self._keys.index(key)]}")
            if key in self._keys:
                return self._keys.index(key)
        return None

    def id_roles(self) -> Roles:
        """Find the columns of images, annotators and labels."""
        found = {role: self._find(role, names.split()) for role, names in ID_SPELLINGS.items()}
        return {role: at for role, at in found.items() if at is not None}

    def box_roles(self) -> Roles | None:
        """Find four columns that give a box."""
        asked = self.named.keys() & BOX_ROLES
        for form, spellings in BOX_FORMS.items():
            for spelling in spellings if asked <= set(form) else ():
                # Beside a box's own width, a plain `width` is the image's.
                choices = [[f"bbox{word}", f"box{word}", word] for word in spelling.split()]
                choices += [
                    [f"bbox{s}", f"box{s}", f"bbox{s[0]}", f"box{s[0]}", s[0], s] for s in form[2:]
                ]
                found = {r: self._find(r, names) for r, names in zip(form, choices, strict=False)}
                if None not in found.values():
                    return {role: at for role, at in found.items() if at is not None}
        return None

    def image_size_roles(self, box: Roles) -> Roles:
        """Find the columns of the image's width and height, among those that `box` leaves."""
        found = {}
        for role, side in IMAGE_SIZE_ROLES.items():
            owners = "image", "img", "original", "orig", "natural", "frame", ""
            spellings = [owner + word for owner in owners for word in (side, side[0])]
            taken = {self._keys[at] for at in box.values()}
            found[role] = self._find(role, [name for name in spellings if name not in taken])
        return {r: at for r, at in found.items() if at is not None and None not in found.values()}

    def _find(self, role: str, spellings: Sequence[str]) -> int | None:
        if role not in self.named:
            return self.find(*spellings)
        if not (name := self.named[role]):
            return None
        return self.cells.index(name) if self.cells.count(name) == 1 else self.find(name)


def find_header(
    lines: Sequence[str], find_roles: RoleFinder
) -> tuple[int, str, list[str], Roles] | None:
    """Return the first header's line number, from 1, and its separator, cells and roles."""
    for number, line in enumerate(lines[:MAX_HEADER_LINE], 1):
        for separator in SEPARATORS:
            cells = [cell.strip() for cell in split_row(line, separator)]
            if roles := find_roles(cells):
                return number, separator, cells, roles
    return None


def split_row(line: str, separator: str) -> list[str]:
    """Split one line of a table into its cells."""
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(error) from error


def check_roles(named: Mapping[str, str]) -> None:
    """Refuse a role that no column can have."""
    for role in named:
        one_of(role, "a column's role", [*ID_SPELLINGS, *BOX_ROLES, *IMAGE_SIZE_ROLES, "score"])


def make_corners(numbers: Array, roles: Collection[str]) -> None:
    """Turn the first four columns, which have one of `BOX_FORMS`, into x1, y1, x2, y2 in place."""
    for start, size in (numbers[:, 0], numbers[:, 2]), (numbers[:, 1], numbers[:, 3]):
        if "cx" in roles:
            start -= size / 2
        if "width" in roles:
            size += start


def plain_name(name: str) -> str:
    """Drop a column name's case, punctuation and unit."""
    return re.sub(r"[(\[](px|pixels?)[)\]]|[\W_]", "", name.casefold())
