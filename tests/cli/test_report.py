import pytest

pytest.importorskip("matplotlib")


def test_a_report_names_its_model_and_its_command(command, samples, monkeypatch):
    monkeypatch.chdir(samples / "semantic")
    line = "semantic --pred baseline --truth truth --num-classes 5 --report r.html"
    command(*line.split())
    page = (samples / "semantic/r.html").read_text("utf-8")
    assert f">regionkit {line}<" in page
    assert ">baseline<" in page
