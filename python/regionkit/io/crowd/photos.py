"""What a folder of photos says of a crowd's images: their files and their sizes."""

from dataclasses import replace

from regionkit.io import tiff
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.crowd.image_names import before_upload
from regionkit.io.exif import exif_orientation
from regionkit.io.files import PathLike, blaming
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, opened_image
from regionkit.io.names import match_names, photo_name, usual_id


class Photos:
    """A folder of photos. `upright` turns each as its EXIF tag says."""

    def __init__(self, root: PathLike, upright: bool) -> None:
        self._folder, self._upright = Folder(root, PHOTO_SUFFIXES), upright
        self._files = dict(zip(self._folder, self._folder.files, strict=True))

    def describe(self, crowd: Crowd) -> Crowd:
        """Add each image's photo, and its size unless the crowd's files gave one."""
        details = dict(crowd.image_details)
        for image, name in self._match(crowd.image_names).items():
            known = details[image] = details.get(image, {}) | {"photo": self._files[name]}
            if not (known.get("width") and known.get("height")):
                known["width"], known["height"] = photo_size(self._folder[name], self._upright)
        return replace(crowd, image_details=details)

    def _match(self, images: list[str]) -> dict[str, str]:
        """Find photos by an image's name, by its name before an upload, or by its COCO id."""
        by_id = {str(usual_id(name)): name for name in self._files}
        found = {image: by_id[image] for image in images if image in by_id}
        for spell in list, before_upload:
            rest = [image for image in images if image not in found]
            names = list(map(photo_name, spell(rest)))
            with blaming(self._folder.root):
                pairs = match_names(names, self._files)
            found |= {i: pairs[name] for i, name in zip(rest, names, strict=True) if name in pairs}
        return found


def photo_size(path: str, upright: bool) -> tuple[int, int]:
    """Read a photo's width and height from its header."""
    if path.lower().endswith((".tif", ".tiff")):
        with blaming(path), tiff.opened_tiff(path) as images:
            page = images[0].keyframe
            width, height = page.imagewidth, page.imagelength
            orientation = page.tags.valueof("Orientation", 1)
    else:
        with opened_image(path) as image:
            (width, height), orientation = image.size, exif_orientation(image.info.get("exif"))
    return (height, width) if upright and orientation in (5, 6, 7, 8) else (width, height)
