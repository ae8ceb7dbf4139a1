"""`regionkit foreground`."""

from pathlib import Path
from typing import Annotated, TypeAlias

from cyclopts import Parameter

from regionkit.cli.output import JsonFlag, check_tables, show
from regionkit.cli.reading import AlphaOption, PredPattern, TruthPattern
from regionkit.cli.reporting import ReportPath, check_report, save_report
from regionkit.cli.running import ON_THIS_MACHINE, Running
from regionkit.foreground.columns import COLUMN_SETS, score_names
from regionkit.foreground.folder import evaluate_foreground
from regionkit.foreground.folder.videos import Benchmark
from regionkit.foreground.measures import MEASURES, USUAL
from regionkit.foreground.measures.measure import Divisor
from regionkit.foreground.video_means import Average
from regionkit.report.foreground_tables import write_per_image, write_table

SEVERAL = Parameter(consume_multiple=True)
Names: TypeAlias = Annotated[list[str] | None, SEVERAL]
_OTHERS = ", ".join(measure.name for measure in MEASURES if measure.name not in USUAL)
METRICS = Parameter(
    help=f"Any of {', '.join(USUAL)} (together: usual), {_OTHERS}; or all; or what --columns takes."
)
COLUMNS = Parameter(
    help="The scores to show in the terminal and in .md and .tex files, such as s_measure e_max "
    f"mae, or a set: {', '.join(COLUMN_SETS)}. They are computed even if --metrics lacks them."
)
TABLE_STARTS = {
    ".csv": rb"\W*method\W+dataset\W+images?\W",
    ".json": rb'{\s*"results":\s*\[\s*{.*"protocol":',
    ".md": rb"###[^\n]*\s+\| Method \|",
    ".tex": rb"% [^\n]*Images: ",
}


def foreground(
    *,
    pred: Annotated[list[Path], SEVERAL],
    truth: Path,
    metrics: Annotated[Names, METRICS] = None,
    datasets: Names = None,
    allow_gaps: bool = False,
    benchmark: Benchmark | None = None,
    average: Average | None = None,
    trim: tuple[int, int] | None = None,
    pred_pattern: PredPattern = None,
    truth_pattern: TruthPattern = None,
    truth_folder: str | None = None,
    truth_value: int | None = None,
    alpha: AlphaOption = "auto",
    ignore_exif: bool = False,
    force_resize: bool = False,
    skip_empty: bool = False,
    no_stretch: bool = False,
    e_divisor: Divisor = "n-1",
    out: Annotated[tuple[Path, ...], SEVERAL] = (),
    columns: Annotated[Names, COLUMNS] = None,
    intervals: bool = False,
    digits: int = 3,
    per_image: Path | None = None,
    report: ReportPath = None,
    as_json: JsonFlag = False,
    running: Running = ON_THIS_MACHINE,
) -> None:
    """Score foreground maps: E, S, F, weighted F and MAE.

    Parameters
    ----------
    pred
        One folder for each method, or a folder of such folders. With several datasets, each
        method's folder has a folder for each.
    truth
        A folder of truths, or a folder with one for each dataset.
    datasets
        Score only these datasets.
    allow_gaps
        Let a method lack a whole dataset.
    benchmark
        Set --average and --trim as this video benchmark does.
    average
        Count all images the same (the default), or average within each folder of frames and then
        over those. With this, --trim or --benchmark, folders of frames right under --truth are one
        dataset's videos.
    trim
        How many frames to leave out at the start and at the end of each video, such as 1 1.
    truth_folder
        The folder inside each dataset that holds its truths, such as manual.
    truth_value
        Foreground is where the truth has exactly this value, and not all above mid-grey.
    ignore_exif
        Use the pixels as they are stored, and do not turn maps upright by their EXIF tags.
    force_resize
        Resize even a prediction that seems to be turned on its side.
    skip_empty
        Leave out images whose truth has no foreground.
    no_stretch
        Do not stretch each prediction to run from 0 to 1.
    e_divisor
        What E-measure divides by: n-1 as in published tables, or n as in its paper.
    out
        Files to write the table to: .csv, .json, .md or .tex.
    intervals
        Show whether the best method really leads, by a paired 95% interval.
    digits
        Decimals in .md and .tex files.
    per_image
        A .csv file for each image's scores, which JSON then holds too.
    """
    # Mistakes in the output options should not cost a whole run.
    check_report(report)
    check_tables(out, per_image, digits, TABLE_STARTS)
    shown = score_names(columns or (), "each of --columns")

    with running.start() as how:
        comparison = evaluate_foreground(
            pred,
            truth,
            metrics=[*(USUAL if metrics is None else metrics), *shown],
            datasets=datasets,
            allow_gaps=allow_gaps,
            benchmark=benchmark,
            average=average,
            trim=trim,
            pred_pattern=pred_pattern,
            truth_pattern=truth_pattern,
            truth_folder=truth_folder,
            truth_value=truth_value,
            alpha=alpha,
            ignore_exif=ignore_exif,
            force_resize=force_resize,
            stretch=not no_stretch,
            skip_empty=skip_empty,
            e_divisor=e_divisor,
            per_image=per_image is not None,
            intervals=intervals and (shown or True),
            **how,
        )
    for path in out:
        write_table(path, comparison, columns=columns, digits=digits)
    if per_image:
        write_per_image(per_image, comparison)
    save_report(report, comparison)
    if as_json:
        show(comparison, as_json)
    else:
        print(*comparison.tables(shown), sep="\n\n", flush=True)
