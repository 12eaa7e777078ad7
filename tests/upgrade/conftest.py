import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def written():
    return Path(__file__).with_name("written-by-0.1.0")


@pytest.fixture
def folders(written, make_harness):
    """The folders that release 0.1.0 read, by name."""
    harnesses = json.loads((written / "harnesses.json").read_text())
    return {name: make_harness(files, f"src/{name}") for name, files in harnesses.items()}


@pytest.fixture
def moved(written, tmp_path):
    """Read one of the files as if the folders had always been where `folders` puts them."""
    return lambda name: (written / name).read_text().replace("/srv/src", str(tmp_path / "src"))


@pytest.fixture
def old_store(moved, tmp_path):
    path = tmp_path / "store" / "homolog.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript(moved("store.sql"))
    return path
