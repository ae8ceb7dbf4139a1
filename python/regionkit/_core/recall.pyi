import numpy as np
from numpy.typing import NDArray

def best_overlaps(
    ranked: NDArray[np.float64], objects: NDArray[np.float64], budgets: NDArray[np.int64]
) -> NDArray[np.float64]: ...
