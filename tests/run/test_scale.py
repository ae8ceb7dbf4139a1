"""Each folder job gives one result wherever it runs."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import regionkit as rk
from regionkit._run.cluster import dask_executor
from regionkit.datasets.samples import write_samples

COMMAND = [sys.executable, "-m", "regionkit"]
SEMANTIC = [
    "semantic",
    "--pred",
    "semantic/pred",
    "--truth",
    "semantic/truth",
    "--num-classes",
    "5",
]


def semantic(root, **how):
    folders = root / "semantic/pred", root / "semantic/truth"
    return rk.evaluate_semantic(*folders, 5, per_image=True, boundary=True, **how).to_dict()


def foreground(root, **how):
    methods = [root / "foreground/sharp", root / "foreground/blurry"]
    return rk.evaluate_foreground(methods, root / "foreground/truth", **how).to_dict()


def proposals(root, **how):
    found = rk.propose_regions(root / "photos", mode="single", **how).proposals
    return [(name, photo.boxes.tolist(), photo.scores.tolist()) for name, photo in found.items()]


JOBS = [semantic, foreground, proposals]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    root = tmp_path_factory.mktemp("dataset")
    write_samples(root, count=40, height=60, width=80)
    return root


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        silence_logs=100,
    ) as local:
        yield local


@pytest.mark.parametrize("job", JOBS)
def test_threads_and_processes_agree(job, dataset):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert job(dataset, workers=1) == job(dataset, workers=2) == job(dataset, executor=pool)


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("job", JOBS)
@pytest.mark.posix
def test_a_forked_child_can_carry_on(job, dataset):
    expected = job(dataset, workers=2)
    with multiprocessing.get_context("fork").Pool(1) as child:
        assert child.apply_async(job, [dataset], {"workers": 2}).get(120) == expected


@pytest.mark.parametrize("job", JOBS)
def test_a_cluster_agrees_though_a_worker_is_killed(job, dataset, cluster):
    with cluster.get_client() as client:
        client.wait_for_workers(2, timeout=120)
        victims = [min(client.run(os.getpid).values())]

    def kill_one(done, total):
        if victims and total // 4 <= done < total:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

    with dask_executor(cluster.scheduler_address) as (executor, threads):
        whole = job(dataset, executor=executor, workers=threads)
        hurt = job(dataset, executor=executor, workers=threads, progress=kill_one)
    assert not victims
    assert whole == hurt == job(dataset, workers=1)


def test_the_command_on_a_cluster_finds_relative_paths_and_sees_changed_files(
    samples, cluster, command, monkeypatch
):
    monkeypatch.chdir(samples)  # the workers started in another folder
    on_cluster = "--scheduler", cluster.scheduler_address
    for line in (
        SEMANTIC,
        ["foreground", "--pred", "foreground/sharp", "--truth", "foreground/truth"],
    ):
        assert command.json(*line, *on_cluster) == command.json(*line)
    for truth in (samples / "semantic/truth").iterdir():
        (samples / "semantic/pred" / truth.name).write_bytes(truth.read_bytes())
    assert command.json(*SEMANTIC, *on_cluster)["miou"] == 1

    (samples / "semantic/pred/scene2.png").write_text("no image")
    assert "scene2.png: is not an image" in command.error(*SEMANTIC, *on_cluster)


def test_an_unreachable_scheduler_is_named():
    pytest.importorskip("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=address), dask_executor(address, timeout=0.3):
            pass


def test_a_missing_extra_is_named(samples, command, monkeypatch):
    monkeypatch.chdir(samples)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "'dask' extra" in command.error(*SEMANTIC, "--scheduler", "tcp://127.0.0.1:1")


@pytest.mark.posix
def test_progress_shows_on_a_terminal_and_not_in_a_pipe(samples):
    assert subprocess.run([*COMMAND, *SEMANTIC], cwd=samples, capture_output=True).stderr == b""
    screen, terminal = os.openpty()
    subprocess.run(
        [*COMMAND, *SEMANTIC],
        cwd=samples,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        check=True,
    )
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"images/s" in shown.read(65536)
