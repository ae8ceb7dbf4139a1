"""J and F, as the files that go into a paper or a spreadsheet."""

from regionkit._base.tables import Table
from regionkit.foreground.video.result import LABELS, VideoResult
from regionkit.io.files import PathLike
from regionkit.report.table_files import Ranked, write_scores


def write_video_table(path: PathLike, result: VideoResult, digits: int = 3) -> None:
    """Write a `.csv` by object, a `.md` or `.tex` of the means, or a `.json` of everything."""
    by_object, means = result.tables()
    record = Table("", ["video", "id", "frames", *LABELS], by_object.rows)
    ranking = {
        label: Ranked("low" if score.endswith("decay") else "high", _symbol(score))
        for score, label in LABELS.items()
    }
    write_scores(path, result, record, [means], ranking, digits)


def _symbol(score: str) -> str:
    letters, statistic = score.upper().split("_")
    if letters == "JF":
        return r"$\mathcal{J}\&\mathcal{F}$"
    return rf"$\mathcal{{{letters}}}_\mathrm{{{statistic.lower()}}}$"
