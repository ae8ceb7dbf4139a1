"""The `dataset.json` of nnU-Net, and of the Medical Segmentation Decathlon before it."""

from typing import Any, NamedTuple

from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.io.documents import expecting, read_json
from regionkit.io.files import PathLike, blaming
from regionkit.semantic.inputs import MAX_CLASSES, IgnoreIndex


class DatasetLabels(NamedTuple):
    """The keywords of the same names, for a meter or a folder run."""

    class_names: list[str | None]
    ignore_index: IgnoreIndex = "auto"
    regions: dict[str, list[int]] | None = None


def read_dataset_json(path: PathLike) -> DatasetLabels:
    """Read the classes' names, the ignore label and the regions of an nnU-Net dataset.

    Parameters
    ----------
    path
        A `dataset.json`. As in nnU-Net, if any of its `labels` lists several values, all but the
        background are regions.

    Returns
    -------
    DatasetLabels
        With `class_names`, `ignore_index` and `regions`. A class that only occurs together with
        others is named by its number.

    Examples
    --------
    >>> from pathlib import Path
    >>> from regionkit.semantic.formats.nnunet import read_dataset_json
    >>> text = '{"labels": {"background": 0, "kidney": [1, 2], "tumour": 2, "ignore": 3}}'
    >>> _ = Path("dataset.json").write_text(text)
    >>> tuple(read_dataset_json("dataset.json"))
    (['background', '1', 'tumour'], 3, {'kidney': [1, 2], 'tumour': [2]})
    """
    with blaming(path), expecting("nnU-Net's labels"):
        labels = read_json(path)["labels"]
        # Before version 2, the file went from numbers to names.
        is_old = all(key.isdecimal() and isinstance(name, str) for key, name in labels.items())
        pairs = [(name, key) if is_old else (key, name) for key, name in labels.items()]
        named = [(name, _numbers(name, value)) for name, value in pairs]
        void = next((numbers for name, numbers in named if name == "ignore"), None)
        named = [(name, numbers) for name, numbers in named if name != "ignore"]
        names = {label: str(label) for _, numbers in named for label in numbers}
        names |= {numbers[0]: name for name, numbers in reversed(named) if len(numbers) == 1}
        if void and (len(void) > 1 or void[0] in names):
            raise InputError("its ignore label must be one number that no class has")
        regions = {name: numbers for name, numbers in named if any(numbers)}
        return DatasetLabels(
            [names.get(label, None if label else "background") for label in range(max(names) + 1)],
            void[0] if void else "auto",
            regions if any(len(numbers) > 1 for numbers in regions.values()) else None,
        )


def is_dataset_json(path: PathLike) -> bool:
    """Tell whether a file of class names is of this kind."""
    if not str(path).lower().endswith(".json"):
        return False
    with blaming(path):
        content = read_json(path)
    return isinstance(content, dict) and isinstance(content.get("labels"), dict)


def _numbers(name: str, value: Any) -> list[int]:
    """nnU-Net also takes numbers that are written as text."""
    listed = value if isinstance(value, list) and value else [value]
    numbers = (int(x) if isinstance(x, str) and x.isdecimal() else x for x in listed)
    return [whole_number(x, f"the label of {name!r}", 0, MAX_CLASSES - 1) for x in numbers]
