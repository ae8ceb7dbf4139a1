"""The report on foreground scores."""

from collections.abc import Iterator

from regionkit.foreground import ForegroundComparison
from regionkit.foreground.measures import LABELS
from regionkit.report import plots
from regionkit.report.contents.content import Captioned, Content, overview
from regionkit.report.page import plot_block
from regionkit.report.pictures import draw_foreground_errors


def foreground_content(results: ForegroundComparison) -> Content:
    """Choose the tables, plots and pictures."""

    def pictures() -> Iterator[Captioned]:
        # Methods mostly fail on the same images: each image is shown once, worst places first.
        places = [(at, r, image) for r in results for at, image in enumerate(r.worst)]
        shown = set()
        for _, result, image in sorted(places, key=lambda place: place[0]):
            if result.read_maps and image["truth"] not in shown:
                shown.add(image["truth"])
                pred, truth = result.read_maps(image["pred"], image["truth"])
                score = next(iter(result.scores))
                where = f"{result.method} on {result.dataset}, {image['name']}"
                picture = draw_foreground_errors(overview(pred), overview(truth))
                yield picture, f"{where}: {LABELS[score]} {image[score]:.3f}"

    first = results[0]
    figures = (
        plot_block(plots.plot_foreground_curves(results, dataset), "PR, F and E curves")
        for dataset in dict.fromkeys(result.dataset for result in results)
        if plots.foreground_panels(first)
    )
    protocol = {**first.protocol, "metrics": ", ".join(first.protocol["metrics"])}
    if any(result.videos for result in results):
        protocol |= {"average": first.average, "trim": "first {}, last {}".format(*first.trim)}
    tables = results.tables() if first.method else first.tables()
    return Content("Foreground maps", tables, protocol, figures, pictures())
