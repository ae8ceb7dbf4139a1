import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regionkit as rk
from regionkit.datasets.synthetic import make_scene
from regionkit.io.files import FileError
from regionkit.proposals.folder import FailedPhotosError, export_proposals
from regionkit.proposals.formats import read_proposals, store_writer
from regionkit.proposals.formats.shards import Entry, Shard, pack

NAMES = [f"{folder}/photo {number}" for folder in ("a", "b/é") for number in range(5)]
# Proposes in a new process, which sends itself the signal in argv[1] on reaching the sixth photo.
DOOMED_RUN = """
import os, sys, time
from regionkit.cli.app import main
from regionkit.proposals.folder import job
from regionkit.proposals.formats import store_writer

def read_photo(path, upright, read=job.read_photo):
    if "b/" in path:
        while len(os.listdir("store")) < 4:  # the lock, the manifest and two shards
            time.sleep(0.01)
        os.kill(os.getpid(), int(sys.argv[1]))
        time.sleep(60)
    return read(path, upright)

job.read_photo, store_writer.SHARD_PHOTOS = read_photo, 2
main("propose photos --out store --mode single --workers 1".split())
"""


def save_photo(name, seed):
    Path("photos", name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(make_scene(48, 64, seed=seed).photo).save(f"photos/{name}.bmp")


@pytest.fixture(autouse=True)
def _photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store_writer, "SHARD_PHOTOS", 3)
    for seed, name in enumerate(NAMES):
        save_photo(name, seed)


def propose(out="store", **options):
    return rk.propose_regions("photos", out, **{"mode": "single"} | options)


def files(folder="store"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def assert_equals_an_unbroken_run():
    export_proposals("store", "exported.pkl")
    propose("unbroken.pkl")
    assert Path("exported.pkl").read_bytes() == Path("unbroken.pkl").read_bytes()


def test_a_second_run_does_only_what_is_new():
    assert propose().num_reused == 0
    before = files()
    assert (propose().num_reused, files()) == (10, before)
    save_photo("a/photo 2b", 20)
    save_photo("c", 21)
    result = propose()
    assert (result.num_images, result.num_reused) == (12, 10)
    assert list(result.proposals) == sorted([*NAMES, "a/photo 2b", "c"])
    assert_equals_an_unbroken_run()


@pytest.mark.parametrize(("kill", "status"), [(9, -9), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
@pytest.mark.posix
def test_a_killed_and_resumed_run_equals_an_unbroken_one(kill, status):
    doomed = subprocess.run([sys.executable, "-c", DOOMED_RUN, str(int(kill))], timeout=30)
    assert doomed.returncode == status
    saved = len(read_proposals("store"))
    assert 2 <= saved <= 5
    with pytest.raises(FileError, match="unfinished"):
        export_proposals("store", "part.npz")
    assert propose().num_reused == saved
    assert_equals_an_unbroken_run()


def test_ctrl_c_saves_the_photos_that_had_not_filled_a_shard():
    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        propose(progress=interrupt)
    assert list(read_proposals("store")) == NAMES[:4]


def test_a_failed_write_leaves_earlier_shards_whole(monkeypatch):
    def fsync(descriptor):
        if Path("store/000001.shard").exists():
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(FileError, match=r"000002\.shard: No space"):
            propose()
    assert set(os.listdir("store")) - {".lock"} == {"000000.shard", "000001.shard", "store.json"}
    assert propose().num_reused == 6
    assert_equals_an_unbroken_run()


@pytest.mark.parametrize("other", [{"mode": "fast"}, {"max_boxes": 3}, {"ignore_exif": True}])
def test_other_settings_are_refused(other):
    propose()
    before = files()
    with pytest.raises(FileError, match=f"other settings: {next(iter(other))} is"):
        propose(update=True, **other)
    assert files() == before


def test_spelling_out_a_default_is_not_another_setting():
    propose()
    assert propose(max_boxes=None, seed=0).num_reused == 10


def test_changed_and_deleted_photos_are_refused_until_an_update_is_asked_for():
    propose()
    before, changed = files(), Path(f"photos/{NAMES[4]}.bmp")
    old = changed.stat()
    save_photo(NAMES[4], 99)
    os.utime(changed, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert changed.stat().st_size == old.st_size
    Path(f"photos/{NAMES[9]}.bmp").unlink()
    with pytest.raises(FileError, match="2 of its 10 photos have changed or gone: a/photo 4, b/"):
        propose()
    assert files() == before
    assert propose(update=True).num_reused == 8
    assert_equals_an_unbroken_run()


def test_copied_photos_have_not_changed():
    propose()
    shutil.copytree("photos", "copy", copy_function=shutil.copy)
    assert rk.propose_regions("copy", "store", mode="single").num_reused == 10


def test_a_failure_is_remembered_by_exports_and_tried_again_by_runs():
    Path(f"photos/{NAMES[1]}.bmp").write_bytes(b"BM")
    with pytest.raises(FailedPhotosError):
        propose()
    Path("list.txt").write_text(NAMES[0])
    assert propose(image_list="list.txt").num_images == 1
    with pytest.raises(FailedPhotosError, match=r"1 of 10 .*photo 1"):
        export_proposals("store", "out.npz", max_boxes=1)
    assert [len(photo.boxes) for photo in read_proposals("out.npz").values()] == [1] * 9
    save_photo(NAMES[1], 1)
    assert propose().num_reused == 9
    assert_equals_an_unbroken_run()


def test_a_look_up_reads_one_index_and_a_store_pickles(monkeypatch):
    expected = propose(None).proposals[NAMES[4]]
    propose()
    read, index = [], Shard.index
    monkeypatch.setattr(Shard, "index", lambda shard: read.append(shard.path.name) or index(shard))
    store = pickle.loads(pickle.dumps(read_proposals("store")))
    np.testing.assert_equal(tuple(store[NAMES[4]]), tuple(expected))
    assert read == ["000001.shard"]
    assert store.get("a/photo 3b") is store.get(5) is None


def test_shards_that_lie_across_each_other_are_each_read_once(monkeypatch):
    for pair in zip(NAMES[:5], NAMES[5:], strict=True):
        Path("list.txt").write_text("\n".join(pair), "utf-8")
        propose(image_list="list.txt")
    read, index = [], Shard.index
    monkeypatch.setattr(Shard, "index", lambda shard: read.append(shard) or index(shard))
    store = read_proposals("store")
    assert [store[name].name for name in NAMES] == NAMES
    assert len(read) == 5
    assert_equals_an_unbroken_run()


DAMAGE = {
    "cut short": lambda data: data[:-1],
    "block": lambda data: data[:-9] + b"x" * 9,
    "index": lambda data: data.replace(b"}\nx", b"}\ny"),
    "name in the header": lambda data: data.replace(b"photo 3", b"photo 4"),
    "count in the header": lambda data: data.replace(b'"photos": 3', b'"photos": 4'),
    "nested header": lambda data: b"[" * 10_000 + data,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_shard_is_named_and_deleting_it_mends_the_store(damage):
    propose()
    shard = Path("store/000001.shard")
    shard.write_bytes(damage(shard.read_bytes()))
    with pytest.raises(FileError, match=r"000001\.shard: is damaged"):
        export_proposals("store", "out.npz")
    with pytest.raises(FileError, match=r"000001\.shard: is damaged"):
        propose()
    shard.unlink()
    with pytest.raises(FileError, match="unfinished"):
        export_proposals("store", "out.npz")
    assert propose().num_reused == 7
    assert_equals_an_unbroken_run()


@pytest.mark.parametrize("is_finished", [True, False])
@pytest.mark.parametrize(
    ("source", "name", "reason"),
    [
        ("store", "000000 copy.shard", "not a number"),
        ("store", "000009.shard", "000000.shard also holds a/photo 0"),
        ("other", "000009.shard", "other settings"),
    ],
)
def test_a_stray_shard_is_named(source, name, reason, is_finished):
    settings = propose().settings
    propose("other", max_boxes=1)
    if not is_finished:
        store_writer.write_manifest(Path("store"), settings)
    shutil.copy(f"{source}/000000.shard", f"store/{name}")
    with pytest.raises(FileError, match=f"{name}: is a stray shard .*{reason}"):
        propose(update=True)
    Path("store", name).unlink()
    assert propose().num_reused == 10


def test_a_finished_store_takes_in_no_shard_of_other_photos():
    propose()
    shutil.copy(Path(__file__).with_name("store_v1") / "000001.shard", "store/000009.shard")
    with pytest.raises(FileError, match=r"000009\.shard: is a stray .* finished with 10 photos"):
        read_proposals("store")


def test_a_folder_of_other_files_does_not_become_a_store():
    with pytest.raises(FileError, match="holds other files"):
        propose("photos")
    assert sorted(os.listdir("photos")) == ["a", "b"]


def test_a_second_writer_is_refused():
    settings = propose().settings
    with store_writer.claim_store("store", settings):
        with pytest.raises(FileError, match="another run"):  # as on another thread
            propose("photos/../store")
        line = [sys.executable, "-m", "regionkit", "propose", "photos", "--out", "store"]
        assert "another run" in subprocess.run(line, capture_output=True, text=True).stderr
    assert propose().num_reused == 10


def test_an_open_store_outlasts_a_change_of_folder(monkeypatch):
    store = propose().proposals
    monkeypatch.chdir("photos")
    assert list(store) == list(pickle.loads(pickle.dumps(store))) == NAMES


def test_a_version_1_store_opens():
    store = read_proposals(Path(__file__).with_name("store_v1"))
    assert store.is_complete
    assert store.settings["mode"] == "single"
    assert store.failures == {"broken": "photos/broken.jpg: is not an image, or is damaged"}
    assert [(p.name, p.boxes.tolist(), p.scores.tolist(), p.size) for p in store.values()] == [
        ("a/wide", [[0, 0, 70000, 300], [256, 1, 65536, 2]], [0.75, -1.5], (70000, 300)),
        ("b/empty", [], [], (1, 1)),
        ("é", [[1, 2, 3, 4]], [1.0], (40, 30)),
    ]


def test_a_version_1_store_takes_more_photos():
    shutil.copytree(Path(__file__).with_name("store_v1"), "store")
    settings = read_proposals("store").settings | {"later_option": None}
    with store_writer.claim_store("store", settings) as store:
        store_writer.write_manifest(store.folder, store.settings)
        shards = store_writer.ShardWriter(store)
        shards.add("c", Entry(9, 9, "", ""), pack(np.array([[1, 2, 3, 4]]), np.ones(1)))
        shards.flush()
    assert list(read_proposals("store")) == ["a/wide", "b/empty", "c", "é"]


def test_the_released_defaults_boxes_are_never_mixed_with_todays():
    released = {"mode": "single", "max_boxes": None, "min_side": None, "max_aspect": None}
    released |= {"working_size": 640, "ranking": None, "seed": 0, "trees": False}
    released |= {"ignore_exif": False, "regionkit": rk.__version__}
    with store_writer.claim_store("store", released):
        pass
    with pytest.raises(FileError, match=r"ranking is None there and 'fitted \w+' here.*new store"):
        propose(working_size=640)
    assert read_proposals("store").settings == released


def test_a_store_knows_its_ranking_by_content():
    example = Path(__file__).with_name("ranking_v1.json")
    shutil.copy(example, "mine.json")
    propose(ranking="mine.json")
    assert propose(ranking=example).num_reused == 10
    changed = json.loads(example.read_text())
    changed["weights"]["fill"][3] += 0.5
    Path("mine.json").write_text(json.dumps(changed))
    with pytest.raises(FileError, match="other settings: ranking"):
        propose(ranking="mine.json")


def test_a_later_version_is_refused():
    propose()
    manifest = Path("store/store.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 2}))
    with pytest.raises(FileError, match="version 2; this release reads version 1"):
        read_proposals("store")
