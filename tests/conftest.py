import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from regionkit._core import simd
from regionkit.cli.app import main
from regionkit.datasets.samples import write_samples

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("needs POSIX")


@pytest.fixture(params=simd.supported_targets(), ids=lambda target: target.name)
def simd_target(request):
    """Runs a test once on each SIMD target that this CPU has."""
    usual = simd.active_target()
    simd.set_active_target(request.param)
    yield request.param
    simd.set_active_target(usual)


@pytest.fixture(scope="session")
def real_data():
    if "REGIONKIT_DATA" not in os.environ:
        pytest.skip("REGIONKIT_DATA is not set")
    return Path(os.environ["REGIONKIT_DATA"])


@pytest.fixture(scope="session")
def _samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder, height=120, width=160)
    return folder


@pytest.fixture
def samples(_samples, tmp_path):
    """A private copy of a small generated dataset, laid out as the demo writes it."""
    return shutil.copytree(_samples, tmp_path / "samples")


class Command:
    """Runs `regionkit` in this process."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, *arguments):
        main(list(map(str, arguments)))
        return self.capsys.readouterr().out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"), parse_constant=pytest.fail)

    def error(self, *arguments):
        with pytest.raises(SystemExit) as stop:
            self(*arguments)
        assert stop.value.code
        return f"{self.capsys.readouterr().err}{stop.value.code}"


@pytest.fixture
def command(capsys):
    return Command(capsys)
