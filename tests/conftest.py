import os
from pathlib import Path

import pytest
from hypothesis import settings

import itogi
from itogi.app.wiring import load_encoder

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoder():
    try:
        return load_encoder()
    except itogi.ModelError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples" / "bakery-2026-03-10.txt"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="meeting.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
