"""The measures that a user asked for, with their options, and running them on whole masks."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from regionkit._base.errors import InputError, InputTypeError
from regionkit.semantic import black_and_white
from regionkit.semantic.black_and_white import WhiteSides
from regionkit.semantic.masks import Masks
from regionkit.semantic.measures import OPTIONAL, needing
from regionkit.semantic.measures.measure import Measure, Needs
from regionkit.semantic.measures.surface import SPACING
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.surfaces.comparison import Spacing

# From each option to the keyword of its measure.
OWNERS = {option.name: name for name, measure in OPTIONAL.items() for option in measure.options}


class Chosen(NamedTuple):
    """Measures, each with its options. The spacing is kept apart, since it goes with the masks."""

    measures: Mapping[type[Measure], Mapping[str, Any]] = {}
    spacing: Spacing = None

    @property
    def needs_masks(self) -> bool:
        """Whether any of them goes over whole masks."""
        return any(measure.needs == "masks" for measure in self.measures)

    @property
    def needs_spacing(self) -> bool:
        """Whether any of them measures lengths."""
        return any(SPACING in measure.options for measure in self.measures)

    def adding(self, *needs: Needs) -> "Chosen":
        """Return these, and the measures that need one of `needs`."""
        return self._replace(measures={**{m: {} for m in needing(*needs)}, **self.measures})

    def start(self, protocol: Protocol, keep_images: bool = False) -> list[Measure]:
        """Return each measure, with empty totals."""
        return [measure(protocol, keep_images, **own) for measure, own in self.measures.items()]


def asked_for(keywords: Mapping[str, Any]) -> Chosen:
    """Return the optional measures whose keywords are true. An option of None is not given."""
    if unknown := keywords.keys() - OPTIONAL.keys() - OWNERS.keys():
        raise InputTypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    options: dict[str, dict[str, Any]] = {name: {} for name in OPTIONAL if keywords.get(name)}
    for name, owner in OWNERS.items():
        if (value := keywords.get(name)) is None or value is False:
            continue
        if owner not in options:
            raise no_effect(name)
        if name != SPACING.name:
            options[owner][name] = value
    measures: dict[type[Measure], Any] = {OPTIONAL[name]: own for name, own in options.items()}
    return deepcopy(Chosen(measures, keywords.get(SPACING.name)))


def no_effect(option: str) -> InputError:
    """Return the error for an option that is given without its measure."""
    flag, owner = option.replace("_", "-"), OWNERS[option]
    return InputError(f"--{flag} ({option}) has no effect without --{owner} ({owner}=True)")


class MaskMeasures:
    """Measures an image under each possible reading of 255."""

    def __init__(self, protocol: Protocol, chosen: Chosen) -> None:
        on_masks = Chosen({m: own for m, own in chosen.measures.items() if m.needs == "masks"})
        readings = black_and_white.possible_readings(black_and_white.undecided_sides(protocol))
        self._protocol = protocol
        self._measures = {white: on_masks.start(protocol.with_white(white)) for white in readings}

    def __call__(self, masks: Masks) -> dict[WhiteSides, dict[str, Any]]:
        """Return each `of_masks` by name. Readings that make no difference are measured once."""
        white = black_and_white.white_in_image(masks.values, self._protocol)
        distinct = {
            sides: {measure.name: measure.of_masks(masks) for measure in self._measures[sides]}
            for sides in black_and_white.possible_readings(white)
        }
        return {sides: distinct[tuple(s for s in sides if s in white)] for sides in self._measures}
