"""The plot of a crowd's agreement."""

from typing import TYPE_CHECKING

import numpy as np

from regionkit.consensus import BoxAgreement
from regionkit.report.plots import axis_label, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PEOPLE = 45


def plot_agreement(result: BoxAgreement) -> "Figure":
    """Plot the images' alphas, and the F1 of each two people, best first.

    Parameters
    ----------
    result
        From `box_agreement`.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> from regionkit.io.crowd import read_crowd
    >>> from regionkit.report.agreement_plot import plot_agreement
    >>> plot_agreement(read_crowd("crowd.csv").agreement()).savefig("agreement.png")
    """
    busiest = np.sort(np.argsort(-result.annotators.images, kind="stable")[:MAX_PEOPLE])
    places = {name: at for at, name in enumerate(result.annotators.annotator[busiest].tolist())}
    scores, pairs = np.full((len(places), len(places)), np.nan), result.pairs
    for one, other, f1 in zip(pairs.annotator, pairs.other, pairs.f1, strict=True):
        if one in places and other in places:
            scores[places[one], places[other]] = scores[places[other], places[one]] = f1

    side = max(3.6, 1.5 + 0.12 * len(places))
    figure = new_figure(2 * side + 1.5, side)
    left, right = figure.subplots(1, 2)
    alphas = result.images.alpha[np.isfinite(result.images.alpha)]
    left.hist(alphas, bins=20, range=(alphas.min(initial=0), 1))
    left.set(title="Images by agreement", xlabel="Krippendorff's alpha", ylabel="Images")
    cells = right.imshow(scores, cmap="viridis", vmin=0, vmax=1, interpolation="none")
    names = [axis_label(str(name)) for name in places]
    size = 7 if len(names) > 20 else 9
    right.set_xticks(range(len(names)), names, rotation=90, fontsize=size)
    right.set_yticks(range(len(names)), names, fontsize=size)
    caveat = f", of the {MAX_PEOPLE} busiest" * (len(result.annotators) > MAX_PEOPLE)
    right.set_title(f"F1 between people{caveat}")
    figure.colorbar(cells, shrink=0.8)
    return figure
