import pytest

import homolog


@pytest.fixture
def judge(make_harness):
    """Judge the change from some files to the same with others written over them. None deletes a file."""

    def run(base, edits, executable=(), **options):
        before, after = (
            make_harness(base),
            make_harness({path: text for path, text in (base | edits).items() if text is not None}),
        )
        for folder in (before, after):
            for name in executable:
                if (folder / name).exists():
                    (folder / name).chmod(0o755)
        return homolog.drift(before, after, **options)

    return run


@pytest.fixture
def branch(make_harness, commit, git, monkeypatch):
    """Commit some files on main, and start a branch there as the working folder."""

    def start(files, executable=()):
        root = make_harness(files)
        for name in executable:
            (root / name).chmod(0o755)
        commit(root)
        git(root, "switch", "-qc", "feature")
        monkeypatch.chdir(root)
        return root

    return start
