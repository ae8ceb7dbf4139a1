"""What a dataset's entry says."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from regionkit.semantic.encoding import COLOUR

# Train ids are the classes 0 to C - 1, as models emit them. Label ids are the dataset's own.
IdKind: TypeAlias = Literal["label", "train"]
ID_KINDS: tuple[IdKind, ...] = ("label", "train")

# Names are regular expressions for a file less its extension. Their group is the image's name.
ANY_NAME = r"(?!.*_labelTrainIds$)(.+)"


@dataclass(frozen=True)
class Preset:
    """All that is known about a dataset."""

    classes: str  # their names, as the authors give them, in train-id order and parted by commas
    label_ids: Mapping[int, int | None]  # to a train id, or to None for void
    # Where the validation truth may be; the first that exists is taken, and `*` is any folder.
    subfolders: Sequence[str]

    colours: str = ""  # the classes', as RRGGBB and parted by spaces
    other_colours: Mapping[int, int | None] = field(default_factory=dict)  # as `label_ids`
    categories: Mapping[str, range] = field(default_factory=dict)
    excluded: Sequence[str] = ()  # classes that its protocol leaves out of the means
    unused_ids: frozenset[int] = frozenset()  # read as void, though its own truth never holds them
    # Other common ways to number the classes: the train id that each of 0, 1, 2... stands for.
    other_orders: Mapping[str, Sequence[int]] = field(default_factory=dict)

    truth_files: Sequence[tuple[IdKind, str]] = (  # the first that fits any file is taken
        ("label", ANY_NAME),
        ("train", r"(.+)_labelTrainIds"),
        ("train", ANY_NAME),
    )
    truth_example: str = "<image>.png"  # for messages
    advice: str = ""  # for when no truth is found
    test_images: Sequence[str] = ()  # if they share a folder with the training images
    pred_files: str = ""  # if its own toolkit says how to name them
    instance_files: str = ""  # if it has Cityscapes' iIoU; `pred_files` then names any file's image

    is_in_colour: bool = False  # its own truth is, so label ids come only from a conversion
    label_band: int | None = None  # in 16-bit truth of several bands
    mat_ids: Sequence[int] = ()  # what its .mat files hold for label ids 1, 2...; the rest are 0

    @property
    def names(self) -> list[str]:
        """The classes' names."""
        return [name.strip() for name in self.classes.split(",")]

    @property
    def palette(self) -> list[tuple[int, int, int]] | None:
        """Each class's red, green and blue, if the dataset has colours of its own."""
        return [(r, g, b) for r, g, b in map(bytes.fromhex, self.colours.split())] or None

    @cached_property
    def colour_ids(self) -> dict[int, int | None]:
        """Its colours as an `Encoding` has them, less any that stands for several classes."""
        colours = [int(colour, 16) for colour in self.colours.split()]
        uses = Counter(colours)
        own = {colour: label for label, colour in enumerate(colours) if uses[colour] == 1}
        return {COLOUR + colour: label for colour, label in {**self.other_colours, **own}.items()}


def ids(classes: Iterable[int], void: Iterable[int]) -> dict[int, int | None]:
    """Number the values of `classes` in their order. The others of `void` are void."""
    return dict.fromkeys(void) | {value: label for label, value in enumerate(classes)}
