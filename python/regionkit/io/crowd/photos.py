"""What a folder of photos says of a crowd's images: their files and their sizes."""

from dataclasses import replace

from regionkit.io import tiff
from regionkit.io.crowd.bridges import same_images
from regionkit.io.crowd.crowd import Crowd
from regionkit.io.exif import exif_orientation
from regionkit.io.files import PathLike, blaming
from regionkit.io.folders import Folder
from regionkit.io.images import PHOTO_SUFFIXES, opened_image


class Photos:
    """A folder of photos. `upright` turns each as its EXIF tag says."""

    def __init__(self, root: PathLike, upright: bool) -> None:
        self._folder, self._upright = Folder(root, PHOTO_SUFFIXES), upright
        self._files = dict(zip(self._folder.files, self._folder, strict=True))

    def describe(self, crowd: Crowd) -> Crowd:
        """Add each image's photo, and its size unless the crowd's files gave one."""
        details = dict(crowd.image_details)
        with blaming(self._folder.root):
            files = same_images(crowd.all_images, {file: {} for file in self._files})
        for image, file in files.items():
            known = details[image] = details.get(image, {}) | {"photo": file}
            if not (known.get("width") and known.get("height")):
                path = self._folder[self._files[file]]
                known["width"], known["height"] = photo_size(path, self._upright)
        return replace(crowd, image_details=details)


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
