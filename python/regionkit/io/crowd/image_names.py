"""What tools add to an image's name: folders, an extension, and the marks of an upload."""

import re
from collections.abc import Sequence

from regionkit.io.images import PHOTO_SUFFIXES
from regionkit.io.names import photo_name

_MEDICAL = {"dcm", "dicom", "nii", "gz", "nrrd", "mha", "npy", "svs", "ndpi"}
_EXTENSIONS = {suffix[1:] for suffix in PHOTO_SUFFIXES} | _MEDICAL
_EXTENSION = "|".join(sorted(_EXTENSIONS))
_UPLOAD_MARKS = {
    # Each has a text that its names must hold, which is much quicker to look for.
    "upload/": (r"^(?:.*/)?upload/(?:[0-9]+/)?[0-9a-f]{8}-", ""),  # Label Studio
    "?d=": (r"^.*/local-files/\?d=", ""),
    ".rf.": (rf"(?i)_({_EXTENSION})\.rf\.[0-9a-z]{{20,}}(?:\.\w+)?$", r".\1"),  # Roboflow
    "?": (rf"(?i)(\.(?:{_EXTENSION}))\?.*(sig|expires|token).*", r"\1"),  # a signed address
}
_PHOTO_FOLDER = re.compile(r"(?<![^/])(JPEG)?images/", re.IGNORECASE)
_BARE_PREFIX = re.compile(r"^[0-9a-f]{8}-(?![0-9a-f]{4}-)")  # but not a UUID
# Django adds seven random characters to a name that is taken; a word such as `Left001` is none.
_RANDOM_SUFFIX = re.compile(r"_(?=.*[A-Z])(?![A-Z]?[a-z]*\d*$|[A-Z\d]*$)[A-Za-z\d]{7}$")


def before_upload(names: Sequence[str]) -> Sequence[str]:
    """Return each name as it was before a tool took the image in."""
    everything = "".join(names)
    for sign, (pattern, replacement) in _UPLOAD_MARKS.items():
        if sign in everything:
            names = [re.sub(pattern, replacement, name) for name in names]
    return names


def plain_path(name: str) -> str:
    """Drop the extension, and the folder that a dataset keeps photos in, beside that of labels."""
    return _PHOTO_FOLDER.sub("", photo_name(name))


def folders_and_stems(names: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Split names into folders and file names, less an extension and all that an upload adds."""
    names, folders = before_upload(names), [""] * len(names)
    everything = "".join(names)
    if "/" in everything or "\\" in everything:
        parts = (name.replace("\\", "/").rpartition("/") for name in names)
        folders, _, names = map(list, zip(*parts, strict=True))
    # Label Studio's prefix, without its folder. If no such prefix has a letter, they are dates.
    if "-" in everything and any(_BARE_PREFIX.match(n) and not n[:8].isdecimal() for n in names):
        names = [_BARE_PREFIX.sub("", name) for name in names]
    if "." in everything:
        names = list(map(_stem, names))
    if everything != everything.lower():
        taken = set(names)
        names = [bare if (bare := _RANDOM_SUFFIX.sub("", n)) in taken else n for n in names]
    if " " in everything:
        names = [name.strip().replace(" ", "_") for name in names]
    return folders, names


def _stem(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return _stem(stem) if stem and extension.lower() in _EXTENSIONS else name
