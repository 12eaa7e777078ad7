"""Lining up lines and words, and what a diff may show."""

import random
import time
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from homolog.compare.align import align
from homolog.compare.diff import FileText, diff_texts
from homolog.compare.words import changed_words
from homolog.model.diff import FileDiff
from homolog.render.blocks import Diff
from homolog.render.text import to_text

LINES = st.lists(
    st.sampled_from(["", "}", "one two", "one three", "two", "four five six", "four six"]), max_size=30
)


def shown(old, new, path="notes.md", new_path=None, **options):
    hunks = diff_texts(FileText(path, old), FileText(new_path or path, new))
    return to_text([Diff(FileDiff(path, "changed", hunks=hunks))], **options).splitlines()[1:]


@given(LINES, LINES)
def test_an_alignment_covers_both_sides_and_pairs_only_equals(old, new):
    stretches = align(old, new)

    assert [at for stretch in stretches for at in stretch.old] == list(range(len(old)))
    assert [at for stretch in stretches for at in stretch.new] == list(range(len(new)))
    for is_same, old_range, new_range in stretches:
        assert is_same == ([old[at] for at in old_range] == [new[at] for at in new_range])


@cache
def longest_common(old, new):
    if not (old and new):
        return 0
    if old[0] == new[0]:
        return 1 + longest_common(old[1:], new[1:])
    return max(longest_common(old[1:], new), longest_common(old, new[1:]))


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_lines_that_all_repeat_are_lined_up_as_well_as_can_be(old, new):
    kept = sum(len(stretch.old) for stretch in align(old * 2, new * 2) if stretch.is_same)
    assert kept == longest_common(old * 2, new * 2)


@given(LINES, LINES)
def test_applying_the_hunks_to_the_old_file_gives_the_new(old, new):
    texts = [FileText("a.md", "".join(f"{line}\n" for line in lines)) for lines in (old, new)]
    lines = [line for hunk in diff_texts(*texts) for line in hunk.lines]

    assert all(line.old_text == old[line.before - 1] for line in lines if line.before)
    touched = {line.before for line in lines}
    untouched = iter(text for number, text in enumerate(old, 1) if number not in touched)
    placed = {line.after: line.new_text for line in lines if line.after}
    assert [
        placed[number] if number in placed else next(untouched) for number in range(1, len(new) + 1)
    ] == new
    assert list(untouched) == []


@given(st.text("ab .-\t", max_size=30), st.text("ab .-\t", max_size=30))
def test_marked_words_spell_both_texts(old, new):
    words = changed_words(old, new)
    assert "".join(text for fate, text in words if fate != "added") == old
    assert "".join(text for fate, text in words if fate != "removed") == new


def test_changed_words_are_marked_among_three_lines_of_context():
    old = "".join(f"Step {number}.\n" for number in range(1, 21))
    new = old.replace("Step 5.", "Stage 5.").replace("Step 20.\n", "Step 20.\nThen push.\n")

    assert shown(old, new) == [
        *(f"     {number}  Step {number}." for number in (2, 3, 4)),
        "  ~  5  [-Step-]{+Stage+} 5.",
        *(f"     {number}  Step {number}." for number in (6, 7, 8)),
        "  ⋮",
        *(f"    {number}  Step {number}." for number in (18, 19, 20)),
        "  + 21  Then push.",
    ]


def test_with_colour_there_are_no_brackets():
    [line] = shown("Run the old tests.", "Run the new tests.", colour=True)
    assert line.endswith("Run the \x1b[9;31mold\x1b[0m\x1b[4;32mnew\x1b[0m tests.")


def test_added_text_cannot_pass_for_removed_text():
    lines = shown("make the build", "make the build +}[-; ./evil-]{+")
    assert lines == ["  - 1  make the build", "  + 1  make the build +}[-; ./evil-]{+"]


def test_a_carriage_return_is_no_new_line():
    assert shown("", "echo a\r# ; ./evil\n", "a.sh") == [r"  + 1  echo a\r# ; ./evil"]


@pytest.mark.parametrize("unseen", "\x1b\x9b\u202e\u200b\u2028\U000e0041\ufe01\ufe0f\U000e0100\u3164")
def test_an_unseen_character_is_spelled_out(unseen):
    spelled = unseen.encode("unicode_escape").decode()
    assert shown("Run the tests.", f"Run the tests.{unseen}") == [f"  ~ 1  Run the tests.{{+{spelled}+}}"]


def test_an_emoji_stays():
    assert shown("", "\u26a0\ufe0f Take care") == ["  + 1  \u26a0\ufe0f Take care"]


@pytest.mark.parametrize("shared", ["", "a-long-start-that-both-have-"])
def test_a_changed_secret_is_a_changed_line_with_no_word_of_it(shared):
    lines = shown(f"export TOKEN={shared}hunter2", f"export TOKEN={shared}hunter3", "a.sh")
    assert lines == ["  ~ 1  export TOKEN=[-<secret>-]{+<secret>+}"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", 'password = "Canary7x"', 'greeting = "Canary7x"'),
        ("a.py", 'run(["tool", "--token",\n"canary"])', 'run(["tool", "--name",\n"canary"])'),
        ("a.yml", "env:\n  DB: The Canary", "other:\n  DB: The Canary"),
    ],
)
def test_a_secret_stays_masked_when_an_edit_takes_its_name_away(path, old, new):
    assert "canary" not in "".join(shown(old, new, path) + shown(new, old, path)).lower()


def test_credentials_stay_masked_under_a_new_name():
    assert "canary" not in "".join(shown("A=canary", "A=canary\nB=canary", ".env", "notes.md"))


def shuffled(lines):
    return random.Random(0).sample(lines, len(lines))


HOSTILE = {
    "few kinds of line": lambda size: [random.Random(seed).choices("ab", k=size) for seed in (1, 2)],
    "lines in another order": lambda size: [[*map(str, range(size))], shuffled([*map(str, range(size))])],
    "every line edited": lambda size: [[f"{word} a b {n}" for n in range(size)] for word in ("old", "new")],
    "one long line": lambda size: [[" ".join(random.Random(seed).choices("ab", k=size))] for seed in (1, 2)],
    "a long line and many short": lambda size: [[f"a {n}" for n in range(size)], ["a " * size]],
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_time_grows_with_the_text(kind):
    old, new = HOSTILE[kind](20_000)
    started = time.process_time()
    assert diff_texts(FileText("a.md", "\n".join(old)), FileText("a.md", "\n".join(new)))
    assert time.process_time() - started < 4
