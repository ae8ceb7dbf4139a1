"""`regionkit masks`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from regionkit._base.alpha import AlphaRule
from regionkit._base.errors import InputError
from regionkit.cli.output import JsonFlag, show
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.consensus.folder import merge_masks
from regionkit.consensus.folder.layout import FolderRule
from regionkit.consensus.folder.styles import PaletteRule
from regionkit.consensus.masks.merging import Method


def masks(
    people: list[Path],
    /,
    *,
    out: Path,
    method: Method = "majority",
    disagreement: Path | None = None,
    min_people: int | None = None,
    folders: FolderRule = "auto",
    pattern: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    ignore_index: int | None = None,
    no_void: bool = False,
    ignore_color: tuple[int, int, int] | None = None,
    threshold: float | None = None,
    palette: PaletteRule = "auto",
    alpha: AlphaRule = "auto",
    ignore_geometry: bool = False,
    ignore_names: bool = False,
    running: Running = ON_THIS_MACHINE,
    as_json: JsonFlag = False,
) -> None:
    """Merge several people's masks into one set, and score the people.

    Parameters
    ----------
    people
        A folder of masks for each person, or one folder that holds those.
    out
        The folder for the merged masks, which get the format of the inputs.
    method
        A majority vote, or STAPLE, which learns how far to trust each person. The lowest label wins
        a tie.
    disagreement
        A folder for maps of the share of people who disagree with each pixel, from 0 to 255.
    min_people
        Leave out images that fewer people labelled.
    folders
        Whether each folder is a person, or an image with a file for each person. Default: people.
    pattern
        How the files are named, such as '{name}_mask.png'. Of several, a folder takes the first
        that fits.
    ignore_index
        The label for what a person did not judge. Default: 255, where it lies beside class numbers.
    no_void
        Every value is a label, 255 too.
    ignore_color
        The red, green and blue of what a person did not judge, in colour masks.
    threshold
        Make each mask binary: values above this are foreground. For JPEG files and soft edges.
    palette
        What counts where the people's palettes differ.
    alpha
        Take a file's alpha as its mask, or ignore it. By default what is clear is background.
    ignore_geometry
        Take volumes' voxels as stored where the headers cannot be matched.
    ignore_names
        Merge 3D Slicer's segments by their numbers, and not by their names.
    """
    if no_void and ignore_index is not None:
        raise InputError("give --ignore-index or --no-void, not both")
    with running.start() as how:
        result = merge_masks(
            people,
            out,
            method=method,
            disagreement=disagreement,
            min_people=min_people,
            folders=folders,
            pattern=pattern,
            ignore_index="auto" if ignore_index is None and not no_void else ignore_index,
            ignore_color=ignore_color,
            threshold=threshold,
            palette=palette,
            alpha=alpha,
            ignore_geometry=ignore_geometry,
            ignore_names=ignore_names,
            **how,
        )
    show(result, as_json)
