"""Box plots of each class's scores over the cases. They need the `plot` extra."""

from typing import TYPE_CHECKING, Any

import numpy as np

from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit.report.canvas import LINE_COLOURS
from regionkit.report.plots import as_hex, axis_label, new_figure
from regionkit.semantic import SemanticComparison, SemanticResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_BOXES = 120


def plot_cases(result: SemanticResult | SemanticComparison, score: str = "dice") -> "Figure":
    """Plot a box for each class and model: the median, the quartiles, and outlying cases.

    Parameters
    ----------
    result
        One model's scores or several models', made with `surface=True`.
    score
        "dice", "hd95", "assd", "nsd" or "hd".

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit.report.case_plots import plot_cases
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", 5, surface=True)
    >>> plot_cases(result, "hd95").savefig("hd95.png")
    """
    results = [result] if isinstance(result, SemanticResult) else list(result)
    models = [own.cases for own in results if own.cases]
    if len(models) < len(results):
        raise InputError("result has no scores for each case: score it with surface=True")
    heading = models[0].headings()[one_of(score, "score", models[0].labels())]
    values = np.array([cases.counted(score) for cases in models])  # by model, case and class
    occurring = np.flatnonzero((values >= 0).any((0, 1)))
    shown = occurring[: max(1, MAX_BOXES // len(models))]

    figure = new_figure(6.5, 1.4 + len(shown) * (0.1 + 0.16 * len(models)))
    axes: Any = figure.subplots()
    height, handles = 0.8 / len(models), []
    for at, own in enumerate(values if len(shown) else ()):
        colour = as_hex(LINE_COLOURS[at % len(LINE_COLOURS)])
        drawn = axes.boxplot(
            [scores[scores >= 0] for scores in own.T[shown]],
            positions=np.arange(len(shown)) - 0.4 + (at + 0.5) * height,
            widths=0.8 * height,
            orientation="horizontal",
            patch_artist=True,
            boxprops={"facecolor": colour, "edgecolor": colour},
            medianprops={"color": "black"},
            flierprops={"markersize": 3, "markeredgecolor": colour},
        )
        handles.append(drawn["boxes"][0])
    axes.set_yticks(range(len(shown)), [axis_label(models[0].class_names[c]) for c in shown])
    axes.invert_yaxis()
    if heading.endswith("↓"):  # one missed organ would flatten all the other boxes
        axes.set_xscale("symlog", linthresh=1)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_formatter("{x:g}")
    caveat = f", of the first {len(shown)} classes" * (len(shown) < len(occurring))
    axes.set(title=f"Each case's {models[0].labels()[score]}{caveat}", xlabel=heading)
    if len(handles) > 1:
        names = [f" {axis_label(own.method or '')}" for own in results]
        figure.legend(handles, names, loc="outside right upper", fontsize=9)
    return figure
