"""`regionkit demo`."""

from dataclasses import dataclass
from pathlib import Path

import regionkit as rk
from regionkit import report
from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit.cli.output import JsonFlag, show
from regionkit.datasets.samples import SAMPLE_NAMES, write_samples
from regionkit.datasets.synthetic import CLASS_NAMES, make_crowd, make_scene
from regionkit.io.files import FileError, writing
from regionkit.io.images import write_image

# Marks a folder as the demo's own, and so as safe to write again.
MARK = ".regionkit-demo"


@dataclass(frozen=True, repr=False, eq=False)
class _Demo(Result):
    findings: dict[str, str]
    samples: str
    pictures: list[str]

    def tables(self) -> list[Table]:
        note = f"Sample files on which to try the other commands are in {self.samples}."
        return [
            Table("A generated scene", ["Core", "Result"], list(self.findings.items()), note),
            Table("", ["Pictures"], [[path] for path in self.pictures]),
        ]


def demo(*, out: Path = Path("regionkit-demo"), as_json: JsonFlag = False) -> None:
    """Run every core on a generated scene, and save a picture of each.

    Parameters
    ----------
    out
        The folder for the pictures and for sample files.
    """
    scene = make_scene()
    drawn, people, targets = make_crowd(scene.boxes)
    labels = [CLASS_NAMES[kind] for kind in scene.classes[targets]]

    miou = rk.mean_iou(scene.predicted_labels, scene.labels, len(CLASS_NAMES))
    meter = rk.ForegroundMeter()
    meter.update(scene.saliency, scene.foreground)
    scores = meter.result()
    regions = rk.felzenszwalb(scene.photo, k=300)
    proposals = rk.selective_search(scene.photo)
    consensus = rk.aggregate_boxes(drawn, annotators=people, labels=labels)

    def overlap(boxes: object) -> str:
        return f"mean IoU with the objects {rk.proposal_recall([boxes], [scene.boxes]).abo:.3f}"

    findings = {
        "Semantic masks": f"mIoU {miou:.5f}",
        "Foreground maps": f"max E {scores.e_max:.5f}, S {scores.s_measure:.5f}",
        "Graph segmentation": f"{regions.max() + 1} regions",
        "Selective search": f"{len(proposals.boxes)} boxes; {overlap(proposals.boxes)}",
        "Crowd consensus": f"{len(drawn)} boxes into {len(consensus)}; {overlap(consensus.boxes)}",
    }
    pictures = {
        out / "semantic.png": report.draw_errors(scene.predicted_labels, scene.labels),
        out / "foreground.png": report.draw_foreground_errors(scene.saliency, scene.foreground),
        out / "segments.png": report.draw_segments(scene.photo, regions),
        out / "proposals.png": report.draw_proposals(scene.photo, proposals.boxes),
        out / "consensus.png": report.draw_consensus(drawn, consensus, photo=scene.photo),
    }
    _claim(out, [path.name for path in pictures] + list(SAMPLE_NAMES))
    write_samples(out)
    for path, picture in pictures.items():
        write_image(path, picture)
    show(_Demo(findings, str(out), list(map(str, pictures))), as_json)


def _claim(folder: Path, names: list[str]) -> None:
    taken = [name for name in names if (folder / name).exists()]
    if taken and not (folder / MARK).exists():
        raise FileError(f"{folder}: the demo would replace {', '.join(taken)}; give another --out")
    with writing(folder / MARK):
        pass
