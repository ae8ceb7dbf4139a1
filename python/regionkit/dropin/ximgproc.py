"""`cv2.ximgproc.segmentation`: the graph segmenter, and selective search with its three presets."""

import sys
from itertools import product
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number, whole_number
from regionkit._base.errors import InputError
from regionkit.proposals import Strategy, selective_search
from regionkit.proposals.pixels import as_image, as_photo, unscaled
from regionkit.proposals.segmentation import segment

__all__ = ["createGraphSegmentation", "createSelectiveSearchSegmentation", "segmentation"]

segmentation = sys.modules[__name__]  # so that `ximgproc.segmentation.create...` works too


class GraphSegmentation:
    """OpenCV's graph segmenter, as `createGraphSegmentation` makes it.

    Parameters
    ----------
    sigma
        The width of the blur. As in OpenCV, 0 or less means 0.001.
    k
        The scale, in the units of the image's own values.
    min_size
        The fewest pixels in a region.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.dropin import ximgproc
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> int(ximgproc.createGraphSegmentation(sigma=0).processImage(image).max())
    1
    """

    def __init__(self, sigma: float = 0.5, k: float = 300, min_size: int = 100) -> None:
        self.setSigma(sigma)
        self.setK(k)
        self.setMinSize(min_size)

    def processImage(self, src: ArrayLike, dst: Array | None = None) -> NDArray[np.int32]:
        """Segment an image.

        Parameters
        ----------
        src
            (H, W) or (H, W, C).
        dst
            Receives the labels, if it is an int32 array of their shape.

        Returns
        -------
        ndarray
            (H, W) int32 labels, numbered from 0.
        """
        pixels = unscaled(as_image(src, "src"))
        labels = segment(pixels, 1, self._k, self._sigma, self._min_size, 4, "opencv")
        if dst is None or (dst.shape, dst.dtype) != (labels.shape, labels.dtype):
            return labels
        dst[...] = labels
        return dst

    def setSigma(self, sigma: float) -> None:
        """Set the width of the blur.

        Parameters
        ----------
        sigma
            The width of the blur. As in OpenCV, 0 or less means 0.001.
        """
        sigma = real_number(sigma, "sigma", -np.inf)
        self._sigma = sigma if sigma > 0 else 0.001

    def setK(self, k: float) -> None:
        """Set the scale.

        Parameters
        ----------
        k
            The scale, in the units of the image's own values.
        """
        self._k = real_number(k, "k")

    def setMinSize(self, min_size: int) -> None:
        """Set the least size of a region.

        Parameters
        ----------
        min_size
            The fewest pixels in a region.
        """
        self._min_size = whole_number(min_size, "min_size")

    def getSigma(self) -> float:
        """Return the width of the blur.

        Returns
        -------
        float
            In pixels.
        """
        return self._sigma

    def getK(self) -> float:
        """Return the scale.

        Returns
        -------
        float
            In the units of the image's own values.
        """
        return self._k

    def getMinSize(self) -> int:
        """Return the least size of a region.

        Returns
        -------
        int
            In pixels.
        """
        return self._min_size


class SelectiveSearchSegmentation:
    """OpenCV's selective search, as `createSelectiveSearchSegmentation` makes it.

    A preset with its default arguments runs the regionkit mode of that name. With other arguments
    it runs OpenCV's strategies for them. Either way the best boxes come first.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.dropin import ximgproc
    >>> image = np.zeros((60, 80, 3), np.uint8)
    >>> image[10:40, 20:50] = 255
    >>> search = ximgproc.createSelectiveSearchSegmentation()
    >>> search.setBaseImage(image)
    >>> search.switchToSelectiveSearchFast()
    >>> search.process()[:3].shape
    (3, 4)
    """

    def __init__(self) -> None:
        self._photo: Array | None = None
        self._mode: str | list[Strategy] | None = None

    def setBaseImage(self, img: ArrayLike) -> None:
        """Set the image that `process` searches.

        Parameters
        ----------
        img
            A BGR, BGRA or grey image.
        """
        bgr = as_photo(img)
        self._photo = np.empty(bgr.shape, np.uint8)
        for channel in range(bgr.shape[2]):  # a reversed view is copied far more slowly
            self._photo[..., channel] = bgr[..., -1 - channel]

    def switchToSingleStrategy(self, k: int = 200, sigma: float = 0.8) -> None:
        """Use one strategy.

        Parameters
        ----------
        k
            The scale of the starting regions.
        sigma
            The width of the blur, in pixels.
        """
        is_default = (k, sigma) == (200, 0.8)
        self._mode = "single" if is_default else _strategies("hsv", [k], "CTSF", sigma)

    def switchToSelectiveSearchFast(
        self, base_k: int = 150, inc_k: int = 150, sigma: float = 0.8
    ) -> None:
        """Use a few strategies.

        Parameters
        ----------
        base_k, inc_k
            The first of three scales, and the increment between them.
        sigma
            The width of the blur, in pixels.
        """
        is_default = (base_k, inc_k, sigma) == (150, 150, 0.8)
        ks = [base_k + i * inc_k for i in range(3)]
        self._mode = "fast" if is_default else _strategies("hsv lab", ks, "CTSF TSF", sigma)

    def switchToSelectiveSearchQuality(
        self, base_k: int = 150, inc_k: int = 150, sigma: float = 0.8
    ) -> None:
        """Use many strategies.

        Parameters
        ----------
        base_k, inc_k
            The first of five scales, and the increment between them.
        sigma
            The width of the blur, in pixels.
        """
        is_default = (base_k, inc_k, sigma) == (150, 150, 0.8)
        spaces, ks = "hsv lab intensity hue rgi", [base_k + i * inc_k for i in range(5)]
        self._mode = "quality" if is_default else _strategies(spaces, ks, "CTSF TSF F S", sigma)

    def process(self) -> NDArray[np.int32]:
        """Search the image with the chosen preset.

        Returns
        -------
        ndarray
            (N, 4) int32: x, y, width and height, best first.
        """
        if self._photo is None or self._mode is None:
            raise InputError("call setBaseImage and one of the switchTo methods before process")
        boxes = selective_search(self._photo, self._mode).boxes
        boxes[:, 2:] -= boxes[:, :2]
        return boxes

    def __getattr__(self, name: str) -> NoReturn:
        __getattr__(name)


def _strategies(spaces: str, ks: list[int], similarities: str, sigma: float) -> list[Strategy]:
    choices = product(spaces.split(), ks, similarities.split())
    return [Strategy(*choice, sigma=sigma, min_size=100, connectivity=4) for choice in choices]


createGraphSegmentation = GraphSegmentation
createSelectiveSearchSegmentation = SelectiveSearchSegmentation


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(
        f"regionkit.dropin.ximgproc does not support {name}: it has the graph segmenter and the "
        "three presets. For other strategies, give regionkit.selective_search a list of Strategy"
    )
