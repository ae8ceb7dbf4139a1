"""Threads, memory and start-up of whole runs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import regionkit as rk
from bench.semantic import CLASSES, SCALED, masks, write_folder
from regionkit._base.tables import Table
from regionkit.datasets.samples import write_samples

FOLDERS = {
    "semantic": ["semantic/pred", "semantic/truth"],
    "foreground": ["foreground/sharp", "foreground/truth"],
    "propose": ["photos"],
}
COMMANDS = {
    "semantic": "semantic --pred semantic/pred --truth semantic/truth --num-classes 5",
    "foreground": "foreground --pred foreground/sharp --truth foreground/truth",
    "propose": "propose photos --out store --mode single",
}
# The kernel's own figure: the one from wait4 starts at the peak of this, the parent.
PEAK_MEMORY = """
import sys
from regionkit.cli.app import main
main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def linked_dataset(root, job, count, height, width):
    """`count` images for `job`, as hard links to eight generated ones."""
    write_samples(root / "originals", 8, height, width)
    for folder in FOLDERS[job]:
        originals = sorted((root / "originals" / folder).iterdir())
        (root / folder).mkdir(parents=True)
        for number in range(count):
            original = originals[number % len(originals)]
            os.link(original, root / folder / f"image_{number:08}{original.suffix}")
    return [root / folder for folder in FOLDERS[job]]


def median_seconds(calls, rounds):
    def seconds(call):
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    taken = [[seconds(call) for call in calls] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*taken, strict=True)]


def bench_threads():
    def scenes(job, count, height, width):
        return lambda root: linked_dataset(root, job, count, height, width)

    def label_masks(width, height, copies):
        return lambda root: sorted(write_folder(root, masks(width, height), copies).iterdir())

    semantic = partial(rk.evaluate_semantic, num_classes=CLASSES)
    propose = partial(rk.propose_regions, mode="single")
    runs = [
        ("semantic, 2048x1024", SCALED, semantic, label_masks(2048, 1024, 100)),
        ("semantic, 480x360", SCALED, semantic, label_masks(480, 360, 400)),
        ("semantic, 2048x1024", "simple scenes", semantic, scenes("semantic", 1000, 1024, 2048)),
        ("semantic, 500x375", "simple scenes", semantic, scenes("semantic", 4000, 375, 500)),
        (
            "foreground, 481x321",
            "simple scenes",
            rk.evaluate_foreground,
            scenes("foreground", 1000, 321, 481),
        ),
        ("propose, 500x375", "simple scenes", propose, scenes("propose", 100, 375, 500)),
    ]
    rows = []
    for job, data, function, write in runs:
        with tempfile.TemporaryDirectory() as scratch:
            folders = write(Path(scratch))
            count = len(os.listdir(folders[0]))
            calls = [partial(function, *folders, workers=workers) for workers in (1, 2)]
            if calls[0]() != calls[1]():
                raise SystemExit(f"{job}: two threads give another result than one")
            one, two = median_seconds(calls, rounds=5)
        rows.append([job, data, round(count / one), round(count / two), one / two])
    columns = ["Job", "Input", "One thread, images/s", "Two threads, images/s", "Ratio"]
    yield Table("Threads", columns, rows, "Medians of five runs.", digits=2)


def bench_memory():
    def megabytes(job, count):
        with tempfile.TemporaryDirectory() as scratch:
            linked_dataset(Path(scratch), job, count, 48, 64)
            line = [sys.executable, "-c", PEAK_MEMORY, *COMMANDS[job].split()]
            return int(subprocess.check_output(line, cwd=scratch).split()[-1]) / 1024

    peaks = {job: (megabytes(job, 5_000), megabytes(job, 50_000)) for job in COMMANDS}
    rows = [[job, few, many, f"{many / few - 1:+.0%}"] for job, (few, many) in peaks.items()]
    columns = ["Command", "5,000 images, MB", "50,000 images, MB", "Growth"]
    note = "Peak resident memory of the whole process, on generated 64x48 images."
    yield Table("Memory", columns, rows, note, digits=1)


def bench_start_up():
    lines = {
        "`import numpy`": ["-c", "import numpy"],
        "`import regionkit`": ["-c", "import regionkit"],
        **{
            f"`regionkit {line.split()[0]}`": ["-m", "regionkit", *line.split()]
            for line in (
                COMMANDS["semantic"],
                COMMANDS["foreground"],
                "consensus crowd.csv --out x.csv",
            )
        },
    }
    with tempfile.TemporaryDirectory() as scratch:
        write_samples(Path(scratch))
        start = partial(subprocess.check_output, cwd=scratch)
        seconds = median_seconds([partial(start, [sys.executable, *a]) for a in lines.values()], 15)
    rows = [[name, round(1000 * taken)] for name, taken in zip(lines, seconds, strict=True)]
    yield Table("Start-up", ["Process", "ms"], rows, "Commands run on the demo's four images.")
