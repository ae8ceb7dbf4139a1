"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from regionkit._checks import listing, one_of

# Each role's position in the header. The four that give a box come last, in the order of BOX_FORMS.
Roles: TypeAlias = dict[str, int]

# Spellings leave out case and punctuation; the earlier of two wins.
ID_SPELLINGS = {
    "image": "image imageid imagename imagefile imagepath imageurl img imgid imgname filename file "
    "filepath path photo picture subjectid subject frame frameid itemid item taskid task",
    "annotator": "annotator annotatorid annotatorname worker workerid rater raterid labeler "
    "labelerid labeller labellerid user userid username radid reader readerid coder volunteer "
    "completedby",
    "label": "label labelname classname class categoryname category labelid classid categoryid "
    "labels cls",
}
BOX_FORMS = {
    ("x1", "y1", "x2", "y2"): [
        "x1 y1 x2 y2",
        "xmin ymin xmax ymax",
        "minx miny maxx maxy",
        "left top right bottom",
        "xtl ytl xbr ybr",
        "x0 y0 x1 y1",
    ],
    ("x", "y", "width", "height"): ["x y", "left top", "xmin ymin", "x1 y1", "x0 y0"],
    ("cx", "cy", "width", "height"): ["cx cy", "xc yc", "xcenter ycenter", "centerx centery"],
}
NUMBER_ROLES = dict.fromkeys(role for form in BOX_FORMS for role in form).keys()
_ABOUT_PEOPLE = re.compile("annotator|worker|rater|labell?er|user|person|author|review|who")


class Header:
    """A row of column names. `named` maps roles to the user's names for them, or to "" for none."""

    def __init__(self, cells: Sequence[str], named: Mapping[str, str]) -> None:
        self.cells, self.named = list(cells), named
        self._keys = [_key(cell) for cell in cells]
        for role in named:
            one_of(role, "a column's role", [*ID_SPELLINGS, *NUMBER_ROLES])

    def find(self, *spellings: str) -> int | None:
        """Return the position of the first of `spellings` that is here."""
        for key in map(_key, spellings):
            if self._keys.count(key) > 1:
                raise ValueError(f"has two columns named {self.cells[self._keys.index(key)]}")
            if key in self._keys:
                return self._keys.index(key)
        return None

    def id_roles(self) -> Roles:
        """Find the columns of images, annotators and labels."""
        found = {role: self._find(role, names.split()) for role, names in ID_SPELLINGS.items()}
        return {role: at for role, at in found.items() if at is not None}

    def box_roles(self) -> Roles | None:
        """Find four columns that give a box."""
        asked = self.named.keys() & NUMBER_ROLES
        for form, spellings in BOX_FORMS.items():
            for spelling in spellings if asked <= set(form) else ():
                # Beside a box's own width, a plain `width` is the image's.
                choices = [[f"bbox{word}", f"box{word}", word] for word in spelling.split()]
                choices += [[f"bbox{s}", f"box{s}", f"bbox{s[0]}", s[0], s] for s in form[2:]]
                found = {r: self._find(r, names) for r, names in zip(form, choices, strict=False)}
                if None not in found.values():
                    return {role: at for role, at in found.items() if at is not None}
        return None

    def crowd_roles(self) -> Roles | None:
        """Find the columns of a table of boxes, refusing to guess that a role has none."""
        if (box := self.box_roles()) is None:
            return None
        if self.find("x3") is not None and not self.named.keys() & box.keys():
            raise ValueError("has a column x3, so its rows are polygons and not boxes")
        roles = self.id_roles() | box
        others = [cell for at, cell in enumerate(self.cells) if cell and at not in roles.values()]
        people = [cell for cell in others if _ABOUT_PEOPLE.search(_key(cell))]
        for role, candidates in ("image", others), ("annotator", people), ("label", []):
            if role not in roles and self.named.get(role):
                raise ValueError(f"has no column {self.named[role]}, only {listing(self.cells)}")
            if role not in roles and role not in self.named and candidates:
                raise ValueError(
                    f"is one of its columns {listing(candidates)} the {role}? "
                    f"Say so with --columns {role}=NAME, or {role}= for none"
                )
        return roles

    def viewing_roles(self) -> Roles | None:
        """Find the columns of a table of who saw what."""
        roles = {role: at for role, at in self.id_roles().items() if role != "label"}
        return roles if len(roles) == 2 else None

    def _find(self, role: str, spellings: Sequence[str]) -> int | None:
        if role not in self.named:
            return self.find(*spellings)
        if not (name := self.named[role]):
            return None
        return self.cells.index(name) if self.cells.count(name) == 1 else self.find(name)


def _key(name: str) -> str:
    return re.sub(r"[(\[](px|pixels?)[)\]]|[\W_]", "", name.casefold())
