"""Plots of results. Each returns a matplotlib figure, and needs the `plot` extra."""

from collections.abc import Iterable, Mapping
from itertools import cycle, product
from typing import TYPE_CHECKING, Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._base.lazy import needs_extra
from regionkit._base.tables import printable
from regionkit.consensus import Consensus
from regionkit.foreground import ForegroundComparison, ForegroundResult
from regionkit.foreground.measures import MEASURES
from regionkit.foreground.measures.measure import CurveMeasure
from regionkit.proposals import RecallResult
from regionkit.report.canvas import BLUE, LINE_COLOURS, ORANGE, Colour
from regionkit.semantic import SemanticResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_CLASSES = 200
BARS_IN_A_COLUMN = 50
MAX_NAME_LENGTH = 28


def plot_confusion(result: SemanticResult) -> "Figure":
    """Plot where each true class's pixels went, for the classes that occur.

    Parameters
    ----------
    result
        From a meter or a folder run.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> report.plot_confusion(result).savefig("confusion.png")
    """
    shown, caveat = _shown_classes(result)
    shares = result.confusion[np.ix_(shown, shown)] / result.true_pixels[shown, None].clip(1)
    is_large = len(shown) > 40
    side = 3 + len(shown) * (0.11 if is_large else 0.22)
    figure = new_figure(side + 0.8, side)
    axes = figure.subplots()
    # The square root keeps a confusion of a few per cent visible.
    cells = axes.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, interpolation="none")
    names = [axis_label(result.class_names[c]) for c in shown]
    size = 7 if is_large else 9
    axes.set_xticks(range(len(shown)), names, rotation=90, fontsize=size)
    axes.set_yticks(range(len(shown)), names, fontsize=size)
    axes.set(title=f"Confusion{caveat}", xlabel="Predicted class", ylabel="True class")
    marks = [0, 0.01, 0.1, 0.25, 0.5, 1]
    bar = figure.colorbar(cells, shrink=min(0.8, 4 / side), label="Share of the true class")
    bar.set_ticks(np.sqrt(marks).tolist(), labels=[f"{mark:.0%}" for mark in marks])
    return figure


def plot_class_iou(result: SemanticResult) -> "Figure":
    """Plot each class's IoU, best first, against the mean.

    Parameters
    ----------
    result
        From a meter or a folder run.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> result = rk.evaluate_semantic("semantic/pred", "semantic/truth", num_classes=5)
    >>> report.plot_class_iou(result).savefig("class_iou.png")
    """
    shown, caveat = _shown_classes(result)
    shown = shown[np.isfinite(result.iou[shown])]
    ranked = shown[np.argsort(-result.iou[shown], kind="stable")]
    columns = np.array_split(ranked, max(1, -(-len(ranked) // BARS_IN_A_COLUMN)))
    figure = new_figure(2.5 + 3 * len(columns), 1.3 + 0.19 * len(columns[0]))
    for axes, classes in zip(_row_of_axes(figure, len(columns)), columns, strict=True):
        bars = axes.barh(range(len(classes)), result.iou[classes], color=as_hex(BLUE))
        axes.bar_label(bars, fmt="%.2f", fontsize=8, padding=2)
        names = [axis_label(result.class_names[c]) for c in classes]
        axes.set_yticks(range(len(classes)), names, fontsize=9)
        axes.axvline(result.miou, color="0.6", linestyle="--", linewidth=1, zorder=0)
        axes.set(xlim=(0, 1.15), xticks=[0, 0.5, 1], ylim=(len(columns[0]), -1), xlabel="IoU")
    figure.suptitle(f"IoU by class{caveat}; dashed: mIoU {result.miou:.4f}")
    return figure


def plot_foreground_curves(
    results: ForegroundComparison | ForegroundResult, dataset: str | None = None
) -> "Figure":
    """Plot the PR, F and E curves of every method on `dataset`, if its metrics gave them.

    Parameters
    ----------
    results
        One result, or a comparison of methods.
    dataset
        Which dataset to plot, if there are several.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> results = rk.evaluate_foreground("foreground/sharp", "foreground/truth")
    >>> len(report.plot_foreground_curves(results).axes)
    3
    """
    compared = ForegroundComparison([results]) if isinstance(results, ForegroundResult) else results
    if dataset is not None or len(compared.datasets) > 1:
        one_of(dataset, "dataset", compared.datasets)
    chosen = [result for result in compared if dataset in (None, result.dataset)]
    panels = foreground_panels(chosen[0])
    if not panels:
        raise InputError("results has no curves to plot: its metrics need e or f")
    figure = new_figure(3.4 * len(panels) + 1.6, max(3.7, 0.6 + 0.2 * len(chosen)))
    for axes, measure in zip(_row_of_axes(figure, len(panels)), panels, strict=True):
        x, y = measure.against, measure.name
        for result, style in zip(chosen, _line_styles(), strict=False):
            curves = {"threshold": np.arange(256), **result.curves}
            axes.plot(curves[x], curves[y], **style)
        axes.set(title=measure.plot, xlabel=x, ylabel=measure.label, ylim=(0, 1))
        axes.set_xlim(0, 255 if x == "threshold" else 1)
        axes.grid(color="0.92")
    if chosen[0].method:
        _legend(figure, (result.method for result in chosen), str(chosen[0].dataset))
    return figure


def plot_recall(results: RecallResult | Mapping[str, RecallResult]) -> "Figure":
    """Plot recall and AR against the number of proposals.

    Parameters
    ----------
    results
        One result, or several by name, all scored at the same IoU.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> result = rk.proposal_recall([[[0, 0, 10, 8]]], [[[0, 0, 10, 10]]])
    >>> len(report.plot_recall({"ours": result}).axes)
    2
    """
    named = {"": results} if isinstance(results, RecallResult) else results
    if len({result.iou for result in named.values()}) != 1:
        raise InputError("results must hold at least one result, all scored at the same iou")
    titles = {"recall": f"Recall at IoU {next(iter(named.values())).iou:g}", "ar": "Average recall"}
    figure = new_figure(9, 3.7)
    for axes, (score, title) in zip(_row_of_axes(figure, 2), titles.items(), strict=True):
        for result, style in zip(named.values(), _line_styles(), strict=False):
            counts = [point.mean_boxes for point in result.curve]
            axes.plot(
                counts, [getattr(point, score) for point in result.curve], marker=".", **style
            )
        axes.set(title=title, xlabel="Proposals per image", ylim=(0, 1))
        axes.set_xlim(0.9, 1.2 * max(10, *(result.mean_boxes for result in named.values())))
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(color="0.92")
    if not isinstance(results, RecallResult):
        _legend(figure, named)
    return figure


def plot_support(result: Consensus) -> "Figure":
    """Plot how many groups were kept and dropped at each level of support.

    Parameters
    ----------
    result
        From `aggregate_boxes`.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure.

    Examples
    --------
    >>> import regionkit as rk
    >>> from regionkit import report
    >>> report.plot_support(rk.aggregate_boxes([[0, 0, 9, 9]])).savefig("support.png")
    """
    figure = new_figure(6.5, 3.4)
    axes = figure.subplots()
    axes.hist(
        [result.support[np.isfinite(result.support)], result.dropped.support],
        bins=np.linspace(0, 1, 11).tolist(),
        color=[as_hex(BLUE), as_hex(ORANGE)],
        label=["kept", "dropped"],
    )
    axes.set(title="Groups by support", xlabel="Share of viewers who drew it", ylabel="Groups")
    axes.legend()
    return figure


def foreground_panels(result: ForegroundResult) -> list[CurveMeasure]:
    """Return the measures with a plot for which `result` has the curves, from left to right."""
    known = {"threshold", *result.curves}
    plotted = (m for m in reversed(MEASURES) if isinstance(m, CurveMeasure) and m.plot)
    return [measure for measure in plotted if {measure.name, measure.against} <= known]


def new_figure(width: float, height: float) -> "Figure":
    """Make a figure that belongs to no window; the sizes are in inches."""
    with needs_extra("plot", "plotting"):
        from matplotlib.figure import Figure
    return Figure((width, height), layout="constrained")


def _row_of_axes(figure: "Figure", count: int) -> list[Any]:
    return list(figure.subplots(1, count, squeeze=False)[0])


def _shown_classes(result: SemanticResult) -> tuple[Array, str]:
    """Choose the classes that occur, or the largest if there are too many, and say which."""
    pixels = result.true_pixels + result.confusion.sum(axis=0)
    largest = np.sort(np.argsort(-pixels, kind="stable")[:MAX_CLASSES])
    caveat = f", of the {MAX_CLASSES} largest" if np.count_nonzero(pixels) > MAX_CLASSES else ""
    return largest[pixels[largest] > 0], caveat


def as_hex(colour: Colour) -> str:
    """Spell a colour as matplotlib takes it."""
    return f"#{bytes(colour).hex()}"


def _line_styles() -> Iterable[dict[str, Any]]:
    for dashes, colour in cycle(product(["-", "--", ":", "-."], map(as_hex, LINE_COLOURS))):
        yield {"color": colour, "linestyle": dashes, "linewidth": 1.3}


def _legend(figure: "Figure", names: Iterable[object], title: str = "") -> None:
    # The space stops matplotlib from hiding a name that starts with an underscore.
    labels = [f" {axis_label(str(name))}" for name in names]
    lines = figure.axes[0].lines
    figure.legend(lines, labels, loc="outside right upper", title=axis_label(title), fontsize=9)


def axis_label(name: str) -> str:
    """Shorten a user's name, and keep matplotlib from reading it as mathematics."""
    name = printable(name if len(name) <= MAX_NAME_LENGTH else f"{name[:16]}…{name[-11:]}")
    return name.replace("$", r"\$")
