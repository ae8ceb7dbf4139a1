"""Mean squared error."""

from regionkit.foreground.measures.measure import Measure, Pair


def _score(pair: Pair) -> float:
    """A class's squared errors are its scatter, plus its mean's squared error for each pixel."""
    (outside, out_mean, out_scatter), (inside, in_mean, in_scatter) = pair.histogram.moments()
    bias = outside * out_mean * out_mean + inside * (1 - in_mean) * (1 - in_mean)
    return (out_scatter + in_scatter + bias) / (outside + inside)


MSE = Measure("mse", "MSE", _score, lower_is_better=True)
