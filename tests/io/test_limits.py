"""Swollen and damaged files, each refused by name before it costs much."""

import contextlib
import io
import os
import pickle
import random
import struct
import zipfile

import numpy as np
import pytest

from regionkit.io import limits
from regionkit.io.child import call_in_child
from regionkit.io.documents import parse_json, read_xml
from regionkit.io.files import FileError, blaming
from regionkit.proposals.formats import PhotoProposals, read_proposals
from regionkit.proposals.formats.annotations import read_annotations
from regionkit.proposals.formats.files import write_proposals
from regionkit.proposals.formats.shards import Entry, Shard, pack, write_shard
from regionkit.semantic.formats.class_tables import read_class_names

ZEROS = np.zeros((100_000, 4))
PHOTO = PhotoProposals("a", np.array([[0, 1, 2, 3]]), np.ones(1), (4, 4), "a")


@pytest.fixture(autouse=True)
def _low_limit(monkeypatch):
    monkeypatch.setattr(limits, "BASE_BYTES", 10**5)


@pytest.fixture
def refusal(tmp_path):
    def read(name, content, reader=read_proposals):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(FileError, match=name) as raised:
            reader(tmp_path / name)
        return str(raised.value)

    return read


def saved(save, *arguments, **options):
    save(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def read_zip(path):
    with blaming(path):
        return read_xml(path, "a.xml")


def doubled(times):
    nest = [0]
    for _ in range(times):
        nest = [nest, nest]
    return nest


@pytest.mark.parametrize("reader", [read_proposals, read_annotations, read_class_names])
def test_every_reader_of_json_has_the_limits(refusal, reader):
    assert "limit of 100 levels" in refusal("a.json", b"[" * 101 + b"]" * 101, reader)
    assert "parts, the limit" in refusal("a.json", b"[" + b"{}," * 400_000 + b"0]", reader)


def test_json_is_measured_outside_its_strings():
    assert parse_json("[" * 100 + "]" * 99 + ",[]]")[1] == []
    assert parse_json('["\\\\", "' + '[\\"{' * 200 + '"]') == ["\\", '["{' * 200]
    with pytest.raises(ValueError, match="100 levels"):
        parse_json('["]",' * 101 + "0" + "]" * 101)


@pytest.mark.parametrize("name", ["a.json", "a.xml"])
def test_a_document_has_a_largest_size(refusal, monkeypatch, name):
    monkeypatch.setattr("regionkit.io.documents.MAX_DOCUMENT_BYTES", 10)
    assert "limit of 10 bytes" in refusal(name, b" " * 11, read_annotations)


XML = {
    "100 levels": b"<a>" * 101,
    "parts, the limit": b"<a>" + b"<b/>" * 500_000,
    "declares XML entities": b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
    "or attributes": b'<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>',
    "cannot be decoded": b'<?xml version="1.0" encoding="none"?><a/>',
}


@pytest.mark.parametrize("message", XML)
def test_xml(refusal, message):
    assert message in refusal("a.xml", XML[message], read_annotations)


def test_zip(refusal, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped("a.xml", "<!DOCTYPE a><a b='é'>&lt;</a>"))
    root = read_zip(tmp_path / "a.zip")
    assert (root.tag, root.attrib, root.text) == ("a", {"b": "é"}, "<")
    assert "expands past" in refusal("a.zip", zipped("a.xml", " " * 10**6), read_zip)
    assert "has no a.xml" in refusal("a.zip", zipped("b.xml", "<a/>"), read_zip)
    assert "Deflate" in refusal("a.zip", zipped("a.xml", "<a/>", zipfile.ZIP_BZIP2), read_zip)


def test_npz(refusal):
    assert "expands past" in refusal("a.npz", saved(np.savez_compressed, names=ZEROS))
    for kind, shape in ("<f8", (10**11,)), ("<U0", (10**11,)), ("<f8", (10**11, 0)):
        header = {"descr": kind, "shape": shape, "fortran_order": False}
        member = saved(np.lib.format.write_array_header_1_0, header)
        assert "too short for its shape" in refusal("a.npz", zipped("names.npy", member))


def test_text_that_is_not_unicode(refusal):
    names = np.array([0x7FFFFFFF], np.uint32).view("U1")
    assert "not Unicode" in refusal("a.npz", saved(np.savez, names=names))
    assert "not Unicode" in refusal("a.pkl", pickle.dumps({"ids": names}))


# Steps: ) an empty tuple, \x85 and \x86 a tuple of one and two, 2 repeat, } a dict, s set a key.
PICKLES = {
    "shared lists": (pickle.dumps({"boxes": doubled(50)}), "expands past"),
    "shared arrays": (pickle.dumps({"boxes": [ZEROS[:1000]] * 1000}), "expands past"),
    "shared text": (pickle.dumps(["a" * 10_000] * 1000), "expands past"),
    "rows of nothing": (pickle.dumps(np.empty((10**9, 0))), "expands past"),
    "shared key": (b"})" + b"2\x86" * 50 + b"Ns.", "expands past"),
    "deep key": (b"})" + b"\x85" * 200_000 + b"Ns.", "100 levels"),
    "deep lists": (b"]" * 101 + b"a" * 100 + b".", "100 levels"),
    "open marks": (b"(" * 200, "100 levels"),
    "cycle": (b"]2a.", "100 levels"),
    "many lists": (b"]" * 300_000, "parts, the limit"),
    "false length": (b"\x96" + struct.pack("<Q", 2**50) + b".", "cut short"),
    "far memo": (b"}r\xff\xff\xff\x7f.", "'ids' is missing"),
    "state for a function": (b"c_codecs\nencode\n}b.", "cannot be decoded"),
}


@pytest.mark.parametrize(("content", "message"), PICKLES.values(), ids=PICKLES)
def test_pickle(refusal, content, message):
    assert message in refusal("a.pkl", content)


def test_mat(refusal):
    savemat = pytest.importorskip("scipy.io").savemat
    swollen = saved(savemat, {"boxes": np.zeros(10**7)}, do_compression=True)
    assert "expands past" in refusal("a.mat", swollen)

    nest = np.ones(1)
    for _ in range(100):
        nest = np.fromiter([nest], object)
    assert "100 levels" in refusal("a.mat", saved(savemat, {"boxes": nest}))

    whole = saved(savemat, {"boxes": np.fromiter([np.ones(1)], object)})
    for shape, message in ((1, 10**6), "parts, the limit"), ((10**4, 10**4), "expands past"):
        assert message in refusal("a.mat", whole[:160] + struct.pack("=II", *shape) + whole[168:])
    refusal("a.mat", whole[:-16] + struct.pack("=I", 0) + whole[-12:])  # a type that crashes SciPy


def test_a_crash_in_a_child_is_an_error():
    assert call_in_child(divmod, 7, 2) == (3, 1)
    with pytest.raises(ZeroDivisionError):
        call_in_child(divmod, 7, 0)
    with pytest.raises(ValueError, match="crashed"):
        call_in_child(os._exit, 1)


def test_store(refusal, tmp_path):
    manifest = refusal("store.json", b"[" * 200, lambda path: read_proposals(path.parent))
    assert "100 levels" in manifest
    photo = "a", Entry(1, 1, "", ""), pack(ZEROS, ZEROS[:, 0])
    write_shard(tmp_path / "0.shard", [photo], "")
    shard = Shard(tmp_path / "0.shard")
    with pytest.raises(FileError, match=r"0\.shard: .*expands past"):
        shard.proposals(Entry(*shard.index()["a"]))
    write_shard(shard.path, [("a", Entry(1, 1, " " * 10**6, ""), b"x")], "")
    with pytest.raises(FileError, match=r"0\.shard: .*expands past"):
        Shard(shard.path).index()


@pytest.mark.parametrize("suffix", [".npz", ".pkl", ".json", ".csv"])
def test_random_damage_is_read_or_refused(tmp_path, suffix):
    write_proposals(path := tmp_path / f"a{suffix}", [PHOTO])
    whole, chance = path.read_bytes(), random.Random(0)
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        with contextlib.suppress(FileError):
            read_proposals(path)
