import json
import random

import pytest

import homolog
from homolog.formula import CATEGORICAL, NUMERIC


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store" / "homolog.db"


@pytest.fixture
def make_rows():
    """Make named fingerprints, the same ones for the same seed."""

    def make(count, seed=0, labels=3, roles=12):
        chance, rows = random.Random(seed), []
        for number in range(count):
            row = {"name": f"h{seed}-{number}", "genome": {}, "score": {}}
            for field, (part, top) in NUMERIC.items():
                row[part][field] = chance.randint(0, 100) if top == 100 else round(chance.random(), 2)
            for field, part in CATEGORICAL.items():
                row[part][field] = f"kind-{chance.randrange(labels)}"
            row["genome"]["agent_topology"] = [
                f"r{chance.randrange(roles)}" for _ in range(chance.randrange(7))
            ]
            rows.append(row)
        return rows

    return make


@pytest.fixture
def write_lines(tmp_path):
    def write(rows, name="fleet.jsonl", encoding="utf-8", newline="\n"):
        (tmp_path / name).write_bytes("".join(json.dumps(row) + newline for row in rows).encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def names():
    return lambda store: [listed.newest.name for listed in homolog.list(store=store).harnesses]


@pytest.fixture
def agent():
    return lambda name, about, body="": f"---\nname: {name}\ndescription: {about}\n---\n{body or about}\n"
