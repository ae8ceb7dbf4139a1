import json

import pytest

from regionkit.io.crowd import read_crowd


@pytest.fixture
def read_json(tmp_path):
    def read(content, **options):
        (tmp_path / "export.json").write_text(json.dumps(content))
        return read_crowd(tmp_path / "export.json", **options)

    return read
