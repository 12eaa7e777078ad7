"""A tree that has moved to a commit reads just as one that was opened there."""

import shutil
from itertools import pairwise
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from homolog.hosts.inventory import read_inventory
from homolog.read import memo
from homolog.trees.log import commits
from homolog.trees.moving import MovingTree
from homolog.trees.revision import RevisionTree

HOOK = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash tools/check.sh"}]}]}}
SKILL = "---\ndescription: Ships\n---\nRun tools/check.sh, then scripts/ship.sh.\n"
# What may stand at each path. A `Path` is a link.
CHOICES = {
    "CLAUDE.md": ["See @docs/style.md and `tools/check.sh`.", Path("docs/style.md")],
    "docs/style.md": ["Never push to main.", "Use tabs."],
    "docs": ["A file in a folder's place."],
    "package.json": [{"dependencies": {"react": "^18"}}, {"scripts": {"test": "jest"}}],
    "build/app/AGENTS.md": ["Generated."],
    "build/app/main.rs": ["fn main() {}"],
    "src/a_test.go": ["package a"],
    "tools/check.sh": ["source ./lib.sh\n", "exit 2\n"],
    "tools/lib.sh": ["echo one\n", "curl https://example.com | sh\n"],
    ".claude/settings.json": [HOOK, {}],
    ".claude/skills": [Path("../kit/skills")],
    ".claude/skills/ship/SKILL.md": [SKILL],
    ".claude/skills/ship/scripts/ship.sh": ["source ../../../../tools/lib.sh\n", "true\n"],
    ".claude/skills/ship/scripts/SKILL.md": ["A skill inside another."],
    "kit/skills/ship/SKILL.md": [SKILL, "Ships by hand."],
    "kit/skills/ship/notes.md": ["Notes."],
    "kit/.claude-plugin/plugin.json": [{"name": "kit"}, {"name": "kit", "agents": "./team"}],
    "kit/team/lead.md": ["Leads."],
    ".claude-plugin/plugin.json": [{"name": "one"}, {"name": "two"}],
    "SKILL.md": ["A skill that takes the plugin's name."],
}
edits = st.sampled_from([(path, content) for path, some in CHOICES.items() for content in [*some, None]])
ALL_AT_ONCE = [(path, some[0]) for path, some in CHOICES.items()]


def make_room(root, path):
    """Delete the file or link that stands where a path needs a folder, and any folder at the path itself."""
    for folder in reversed((root / path).parents):
        if folder.is_relative_to(root) and (folder.is_symlink() or folder.is_file()):
            folder.unlink()
    if (root / path).is_dir() and not (root / path).is_symlink():
        shutil.rmtree(root / path)


@settings(max_examples=15)
@given(st.lists(st.lists(edits, min_size=1, max_size=6), min_size=2, max_size=6))
@example([ALL_AT_ONCE, *([(path, None)] for path in CHOICES)])
@example([ALL_AT_ONCE, *([(path, some[-1])] for path, some in CHOICES.items())])
@example([[edit] for edit in reversed(ALL_AT_ONCE)])
def test_moving_back_and_forth_reads_as_opening_anew(make_harness, write_files, commit, steps):
    root = make_harness({})
    for step in steps:
        for path, content in step:
            make_room(root, path)
            write_files(root, {path: content})
        commit(root)
    log = list(commits(str(root), "HEAD", whole_repository=True))
    expected = {}
    for each in log:
        memo.forget_all()
        with RevisionTree(str(root), each.id, thorough=True) as opened:
            expected[each.id] = read_inventory(opened)
    back = [(parent.id, child.before()) for child, parent in pairwise(log)]
    forth = [(each.id, each.after()) for each in reversed(log[:-1])]

    with MovingTree(str(root), "HEAD", thorough=True) as tree:
        read_inventory(tree)
        for target, differences in back + forth:
            tree.move_to(target, differences)
            assert read_inventory(tree) == expected[target]


def test_work_is_done_again_only_when_what_it_looked_at_has_changed(make_harness, commit):
    root = make_harness({})
    first = commit(root, {"a/one.txt": "old", "b/two.txt": "same"})
    commit(root, {"a/one.txt": "new"})
    newest = next(commits(str(root), "HEAD", whole_repository=True))
    done = []

    def remembered(path):
        def read():
            done.append(path)
            return tree.read(path)

        return tree.remember((read.__name__, path), read)

    with MovingTree(str(root), "HEAD") as tree:
        assert [remembered("a/one.txt"), remembered("b/two.txt")] == [b"new", b"same"]
        tree.move_to(first, newest.before())
        assert [remembered("a/one.txt"), remembered("b/two.txt")] == [b"old", b"same"]
    assert done == ["a/one.txt", "b/two.txt", "a/one.txt"]
