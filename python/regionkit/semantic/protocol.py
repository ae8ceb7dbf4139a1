"""What is scored and how: the classes, the meaning of each side's values, and the mean."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError, InputTypeError
from regionkit.semantic.cells import Side
from regionkit.semantic.encoding import (
    COLOUR,
    INVALID,
    Encoding,
    LabelMap,
    plain_encoding,
    remapped,
)
from regionkit.semantic.inputs import IgnoreIndex, classes_and_void
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import ID_KINDS, PRESETS, DatasetName, IdKind
from regionkit.semantic.scores import ABSENT_RULES, Absent

# In the order of the classes, or by their numbers. A number that is no class has None for a name.
ClassNames: TypeAlias = Sequence[str | None] | Mapping[int, str] | Mapping[str, str]

MAX_TABLE_ENTRIES = 60_000
_BLACK_AND_WHITE = plain_encoding(2, None).extended({255: 1})


class Protocol(NamedTuple):
    """The settings of an evaluation. Counts may be added up only where these are equal."""

    dataset: DatasetName | None
    names: tuple[str, ...]
    void: int | None
    is_void_chosen: bool  # by the user, and not by default
    excluded: tuple[int, ...]  # counted, but left out of the means
    absent: Absent
    pred: Encoding
    truth: Encoding

    @property
    def num_classes(self) -> int:
        """The number of classes, which is also the code for void."""
        return len(self.names)

    @property
    def categories(self) -> Mapping[str, range]:
        """The dataset's groups of classes, if it has any."""
        return PRESETS[self.dataset].categories if self.dataset else {}

    @property
    def chosen_void(self) -> int | None:
        """The void value, if the user chose one."""
        return self.void if self.is_void_chosen else None

    def encoding_of(self, side: Side) -> Encoding:
        """Return one side's encoding."""
        return self.pred if side == "pred" else self.truth

    def with_white(self, sides: Collection[Side]) -> "Protocol":
        """Return the protocol in which 255 is class 1 on these sides."""
        white: dict[str, Any] = dict.fromkeys(sides, _BLACK_AND_WHITE)
        return self._replace(**white) if sides else self

    def averaged(self) -> Array:
        """Tell which classes may enter a mean."""
        left_out = {*self.excluded, self.void}
        return np.array([label not in left_out for label in range(self.num_classes)])

    def with_ids(self, side: Side, ids: IdKind | None, label_map: LabelMap | None = None) -> Self:
        """Return the protocol that reads one side as its options say; with none, as it is."""
        if ids is not None and label_map is not None:
            raise InputError(f"give {side}_ids or {side}_map, not both")
        if ids is not None and self.dataset is None:
            raise InputError(f"{side}_ids needs a dataset")
        if self.dataset and ids is not None and one_of(ids, f"{side}_ids", ID_KINDS) == "label":
            encoding = self._label_ids(self.dataset)
        else:
            plain = plain_encoding(self.num_classes, self.void, not self.is_void_chosen)
            encoding = plain if label_map is None else remapped(plain, label_map, f"{side}_map")
        return self._replace(pred=encoding) if side == "pred" else self._replace(truth=encoding)

    def with_truth(self, ids: IdKind | None, label_map: LabelMap | None, reduce_zero: bool) -> Self:
        """Return the protocol that reads the truth as its options say."""
        if reduce_zero:
            if ids is not None or label_map is not None:
                raise InputError("reduce_zero_label is a map: give no truth_ids or truth_map")
            if self.void is not None and 0 <= self.void <= self.num_classes:
                raise InputError(
                    f"reduce_zero_label makes 0 void already, and ignore_index {self.void} could "
                    "be a value before the shift or after it: leave it out, or give truth_map"
                )
            label_map = {0: None} | {label + 1: label for label in range(self.num_classes)}
        return self.with_ids("truth", ids, label_map)

    def _label_ids(self, dataset: DatasetName) -> Encoding:
        count, preset = self.num_classes, PRESETS[dataset]
        label_ids = {**preset.label_ids, **preset.colour_ids}
        codes = {value: count if c is None else c for value, c in label_ids.items()}
        if self.void is not None and not 0 <= self.void < count:
            codes.setdefault(self.void, count)
        voids = {value for value, c in codes.items() if c == count and value < COLOUR}
        allowed = f"that is not among the label ids of {dataset}"
        if preset.colours:
            allowed += ", or the colour of exactly one of its classes"
        return Encoding(codes, count, allowed, voids == {255} and not self.is_void_chosen)

    def decode(self, pairs: Pairs) -> Pairs:
        """Turn stored values into codes. Truth of a class that is void gets the code for void."""
        pred, truth = self.pred.decode(pairs.pred, "pred"), self.truth.decode(pairs.truth, "truth")
        return pairs._replace(
            pred=pred, truth=np.where(self.is_counted(truth), truth, self.num_classes)
        )

    def look_up_table(self, side: Side) -> Array | None:
        """Return one side's encoding as the core takes it, or None if it is the plain one.

        That is the codes of the values from 0 on, of the void value, and of an invalid label, which
        the core takes any other value to be.
        """
        encoding = self.encoding_of(side)
        if encoding.is_plain:
            return None
        highest = max(value for value in encoding.table if value < MAX_TABLE_ENTRIES)
        codes = encoding.look_up(np.append(np.arange(highest + 1), self.void or 0))
        if side == "truth":
            codes[~self.is_counted(codes)] = self.num_classes
        return np.append(codes, INVALID).astype(np.uint16)

    def is_counted(self, truth: Array) -> Array:
        """Tell which codes of the truth are not void."""
        counted: Array = truth != self.num_classes
        if self.void is not None and 0 <= self.void < self.num_classes:
            counted &= truth != self.void
        return counted


def make_protocol(
    num_classes: int | None,
    ignore_index: IgnoreIndex,
    dataset: DatasetName | None = None,
    class_names: ClassNames | None = None,
    exclude: Iterable[int | str] = (),
    absent: Absent = "skip",
) -> Protocol:
    """Check the options that the meter and the folder run share. Both encodings start plain."""
    chosen = [exclude] if isinstance(exclude, str | int | np.integer) else exclude
    if dataset is not None:
        preset = PRESETS[one_of(dataset, "dataset", PRESETS)]
        if class_names is not None:
            raise InputError("give dataset or class_names, not both")
        class_names = preset.names
        chosen = [*chosen, *preset.excluded]
    if isinstance(class_names, str):
        raise InputTypeError("class_names must be a list of names, not one string")
    if isinstance(class_names, Mapping):
        by_key = {str(label): name for label, name in class_names.items()}  # JSON's keys are text
        if by_key.keys() != set(keys := [str(label) for label in range(len(class_names))]):
            raise InputError(f"the keys of class_names must be 0 to {len(class_names) - 1}")
        class_names = [by_key[key] for key in keys]
    if num_classes is None:
        if class_names is None:
            raise InputTypeError("give num_classes, class_names or dataset")
        num_classes = len(class_names)
    count, void = classes_and_void(num_classes, ignore_index)
    if count == 1:
        raise InputError(
            "with one class, every prediction is right. Background is a class too: give "
            "num_classes=2 (--num-classes 2), and for the foreground's score alone exclude class 0"
        )
    given = dict(enumerate(range(count) if class_names is None else class_names))
    names = tuple(f"unused {label}" if name is None else str(name) for label, name in given.items())
    if len(names) != count:
        raise InputError(f"num_classes is {count}, but {len(names)} classes are named")

    unused = {label for label, name in given.items() if name is None}
    excluded = tuple(sorted({_class_number(label, names) for label in chosen} | unused))
    is_default = ignore_index == "auto"
    plain = plain_encoding(count, void, is_default)
    rule = one_of(absent, "absent", ABSENT_RULES)
    return Protocol(dataset, names, void, not is_default, excluded, rule, plain, plain)


def _class_number(label: int | str, names: tuple[str, ...]) -> int:
    if not isinstance(label, str):
        return whole_number(label, "a class in exclude", 0, len(names) - 1)
    if names.count(label) != 1:
        raise InputError(f"exclude has {label!r}, which is not the name of exactly one class")
    return names.index(label)
