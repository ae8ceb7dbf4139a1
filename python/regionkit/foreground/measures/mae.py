"""Mean absolute error."""

from regionkit._core.foreground import Histogram
from regionkit.foreground.measures.measure import Measure


def mean_absolute_error(histogram: Histogram) -> float:
    """A pixel's error is its value in the background, and 1 less its value in the foreground."""
    (outside, outside_mean, _), (inside, inside_mean, _) = histogram.moments()
    return (outside * outside_mean + inside * (1 - inside_mean)) / (outside + inside)


MAE = Measure(
    "mae",
    "MAE",
    lambda pair: mean_absolute_error(pair.histogram),
    lower_is_better=True,
    symbol=r"\mathcal{M}",
)
