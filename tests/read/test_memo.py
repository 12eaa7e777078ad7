"""A file is parsed once for each digest, however many sides, revisions or harnesses hold it."""

import os
import sys
from collections import Counter

import pytest

import homolog
from homolog.read import memo
from homolog.semantics.code import analyse
from homolog.syntax.data import parse_json, parse_toml
from homolog.syntax.frontmatter import split_frontmatter

PARSERS = {parser.__code__ for parser in (split_frontmatter, parse_json, parse_toml, analyse)}

SHARED = {
    ".claude/agents/planner.md": "---\nname: planner\n---\n" + " ".join(f"plan{n}" for n in range(200)),
    ".claude/skills/ship/SKILL.md": "---\nname: ship\n---\nRun scripts/ship.py.\n",
    ".claude/skills/ship/scripts/ship.py": "print('shipped')\n",
    ".claude/settings.json": '{"permissions": {"deny": ["Read(.env)"]}}',
    ".codex/config.toml": 'approval_policy = "on-request"\n',
}
# Three versions of one file. The last harness goes back to the first version.
CODERS = [f"---\nname: coder\n---\nWrite it in {language}.\n" for language in ("Go", "Rust", "Zig", "Go")]
HARNESSES = [{**SHARED, ".claude/agents/coder.md": coder} for coder in CODERS]


@pytest.fixture
def count_parses(monkeypatch):
    """Run a function, and count how often each text was handed to a parser."""
    # Each worker process has its own memo, and its calls could not be counted from here.
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)

    def run(work):
        parsed = Counter()

        def watch(frame, event, _):
            if event == "call" and frame.f_code in PARSERS:
                parsed[frame.f_locals["text"]] += 1

        memo.forget_all()
        sys.setprofile(watch)
        try:
            work()
        finally:
            sys.setprofile(None)
        return parsed

    return run


def assert_each_was_parsed_once(parsed, harnesses):
    texts = {text for files in harnesses for text in files.values()}
    assert {text: parsed[text] for text in texts} == dict.fromkeys(texts, 1)


def test_drift_between_two_folders(make_harness, count_parses):
    before = make_harness(HARNESSES[0])
    after = make_harness(HARNESSES[1])

    assert_each_was_parsed_once(count_parses(lambda: homolog.drift(before, after)), HARNESSES[:2])


def test_drift_from_a_revision(tmp_path, commit, write_files, count_parses):
    root = tmp_path / "repository"
    commit(root, HARNESSES[0])
    write_files(root, HARNESSES[1])

    assert_each_was_parsed_once(count_parses(lambda: homolog.drift(f"{root}@HEAD")), HARNESSES[:2])


def test_history(tmp_path, commit, count_parses):
    root = tmp_path / "repository"
    for files in HARNESSES:
        commit(root, files)

    assert_each_was_parsed_once(count_parses(lambda: homolog.history(root)), HARNESSES)


@pytest.mark.parametrize("command", [homolog.fleet, homolog.index])
def test_many_folders(make_harness, count_parses, command):
    folders = [make_harness(files) for files in HARNESSES]

    assert_each_was_parsed_once(count_parses(lambda: command(folders)), HARNESSES)


def test_a_file_is_not_parsed_again_in_another_place(make_harness, count_parses):
    moved = {f"packages/api/{path}": text for path, text in SHARED.items()}
    folders = [make_harness(SHARED), make_harness(SHARED | moved)]

    assert_each_was_parsed_once(count_parses(lambda: homolog.fleet(folders)), [SHARED])
