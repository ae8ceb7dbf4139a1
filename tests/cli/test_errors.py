import signal
import subprocess
import sys

import deflate
import pytest

import regionkit as rk
from regionkit.io.files import FileError

SEMANTIC = "semantic", "--pred", "semantic/pred", "--truth", "semantic/truth", "--num-classes"


@pytest.fixture(autouse=True)
def _in_samples(samples, monkeypatch):
    monkeypatch.chdir(samples)


@pytest.mark.parametrize("kind", [ValueError, TypeError, KeyError])
def test_a_bug_is_not_blamed_on_the_file(command, monkeypatch, kind):
    def fail(*_):
        raise kind("our mistake")

    monkeypatch.setattr(deflate, "zlib_decompress", fail)
    with pytest.raises(kind) as raised:
        rk.evaluate_semantic("semantic/pred", "semantic/truth", 5)
    assert not isinstance(raised.value, FileError)
    message = command.error(*SEMANTIC, 5)
    assert all(words in message for words in ("internal error", "our mistake", "--traceback"))
    assert ".png" not in message
    with pytest.raises(kind, match="our mistake"):
        command(*SEMANTIC, 5, "--traceback")


def test_bad_input_is_no_internal_error(command):
    assert "internal error" not in command.error(*SEMANTIC, 4)
    with pytest.raises(FileError, match="holds 4"):
        command("--traceback", *SEMANTIC, 4)


@pytest.mark.posix
def test_control_characters_in_names_and_cells_are_spelt_out(command, samples):
    (samples / "semantic/truth/a\x1b[2J\n.png").touch()
    (samples / "crowd.csv").write_text("image,x1,y1,x2,y2\na,\x1b[2J\x9b,0,1,1", encoding="utf-8")
    for line in (*SEMANTIC, 5), ("consensus", "crowd.csv", "--out", "merged.csv"):
        message = command.error(*line)
        assert r"\x1b[2J" in message
        assert message.isprintable()


TERMINATED_WHILE_WRITING = """
import os, signal
from regionkit.cli.app import main

os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
main("propose photos --out out/a.csv --mode single".split())
"""


def test_sigterm_leaves_no_temporary_file(samples):
    line = [sys.executable, "-c", TERMINATED_WHILE_WRITING]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (143, "regionkit: terminated\n")
    assert not list((samples / "out").iterdir())


def test_a_command_puts_the_signal_handler_back(command):
    before = signal.getsignal(signal.SIGTERM)
    command(*SEMANTIC, 5)
    assert signal.getsignal(signal.SIGTERM) is before


@pytest.mark.parametrize(
    "output", ["--out a.csv", "--out a.json", "--out a.md", "--out a.tex", "--per-image a.csv"]
)
def test_foreground_tables_replace_only_their_own_kind(command, samples, output):
    line = f"foreground --pred foreground/sharp --truth foreground/truth {output}".split()
    command(*line)
    command(*line, "--metrics", "mae")
    (samples / line[-1]).write_text("# My notes")
    assert "choose another name" in command.error(*line)
    assert (samples / line[-1]).read_text() == "# My notes"
