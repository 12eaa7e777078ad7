import subprocess
import sys
import time
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homolog.syntax import shell
from homolog.syntax.globs import ANY
from homolog.syntax.shell import LAUNCHERS, parse, unwrap


def values(text):
    return [command.values for command in parse(text).commands]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b || c; d & e | f", [["a", "1"], ["b"], ["c"], ["d"], ["e"], ["f"]]),
        ("""a "b c"'d e'f\\ g $'h\\x69' "" # i""", [["a", "b cd ef g", "hi", ""]]),
        ('a "x; y | z & w"', [["a", "x; y | z & w"]]),
        ('a "$(b 1)" <(c) ${x:-$(d)}', [["b", "1"], ["c"], ["d"], ["a", "$(b 1)", "<(c)", "${x:-$(d)}"]]),
        ("if a; then (b); else { c; }; fi", [["a"], ["b"], ["c"]]),
        ("for x in y; do a; done", [["for", "x", "in", "y"], ["a"]]),
        ("case $x in rm|mv) a;; *) b;; esac", [["case", "$x", "in"], ["a"], ["b"]]),
        ("[[ a && b > c ]] && d", [["[[", "a", "&&", "b", ">", "c", "]]"], ["d"]]),
        ("f() { a; }; function g { b; }", [["a"], ["b"]]),
        ("sudo bash -lc 'a; b'", [["sudo", "bash", "-lc", "a; b"], ["a"], ["b"]]),
        ('eval "a 1" 2', [["eval", "a 1", "2"], ["a", "1", "2"]]),
        ("trap 'a 1' EXIT", [["trap", "a 1", "EXIT"], ["a", "1"]]),
        ("bash run.sh -c x", [["bash", "run.sh", "-c", "x"]]),
        ("sh <<'END'\na 1\nEND\nb", [["sh"], ["a", "1"], ["b"]]),
        ("cat <<'END'\n$(a)\nEND", [["cat"]]),
        ("cat <<END\n$(a) `b`\nEND", [["a"], ["b"], ["cat"]]),
        ("a \\\n  b c\\\nd", [["a", "b", "cd"]]),
        ("a\r\nb\r\n", [["a"], ["b"]]),
        ("a -p<secret> <hidden-1a2b3c4d5e6f> é", [["a", "-p<secret>", "<hidden-1a2b3c4d5e6f>", "é"]]),
        (f"a{ANY} | b '{ANY}'", [[f"a{ANY}"], ["b", ANY]]),
    ],
)
def test_simple_commands(text, expected):
    assert values(text) == expected
    assert parse(text).clean


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a | b | c\nd 2>&1 | e", [["a"], ["b"], ["c"], ["d"], ["e"]]),
        ("a\n\\b c", [["a"], ["b", "c"]]),
        ("a >f b 0<g c", [["a", "b", "c"]]),
        ("a ${x#$(b)}", [["b"], ["a", "${x#$(b)}"]]),
        ("a <<END\n\\x\n  $(b) $(c)\nEND", [["b"], ["c"], ["a"]]),
        ("a \\ #b; c", [["a", " #b"], ["c"]]),
        ("a `b` `c`", [["b"], ["c"], ["a", "`b` `c`"]]),
    ],
)
def test_what_the_grammar_groups_wrongly(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [('a "b c', [["a", "b c"]]), ("if a b", [["a", "b"]]), ("a $(b c", [["b", "c"], ["a", "$(b c"]])],
)
def test_a_text_that_does_not_parse_still_has_its_words(text, expected):
    assert values(text) == expected
    assert not parse(text).clean


def test_the_parts_of_a_command():
    text = 'é\nA="1 2" tool "$B" 2>>log <<END\nbody\nEND\nexport C=3'
    _, command, export = parse(text).commands
    assert (command.line, command.text) == (2, 'A="1 2" tool "$B" 2>>log <<')
    assert [(name, word.value, word.text) for name, word in command.assignments] == [("A", "1 2", '"1 2"')]
    assert [(word.text, word.expands) for word in command.words] == [("tool", False), ('"$B"', True)]
    redirections = [(each.operator, each.target.value, each.writes) for each in command.redirections]
    assert redirections == [("2>>", "log", True), ("<<", "body\n", False)]
    assert (export.line, export.assignments[0].name) == (5, "C")


@pytest.mark.parametrize(
    ("text", "upstream"),
    [
        ("x; a | b |\n z", ["a", "b"]),
        ("(a; b) | z", ["a", "b"]),
        ("a | while b; do z; done", ["a"]),
        ("a | sh -c z", ["a"]),
        ("a <<END | z\nx\nEND", ["a"]),
        ("a | b && z", []),
    ],
)
def test_what_is_piped_into_a_command(text, upstream):
    commands = parse(text).commands
    assert [commands[position].values[0] for position in commands[-1].piped] == upstream


def test_a_word_in_quoted_code_is_placed_in_the_whole_text():
    text = 'bash -c "login \\"x y\\" hunter2 $(a)"'
    commands = parse(text).commands
    assert [command.values[0] for command in commands] == ["a", "bash", "login"]
    assert commands[-1].inline
    assert commands[-1].words[2].start == text.index("hunter2")


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("timeout -k 1 5 nice -n 3 nohup a -b", {}, "a -b"),
        ("command -v a", {}, "command -v a"),
        ("sudo a", {}, "sudo a"),
        ("sudo -u me env A=1 a", {"through": LAUNCHERS}, "a"),
        ("time xargs -0 a", {"options": False}, "xargs -0 a"),
        ("time", {}, "time"),
    ],
)
def test_wrappers(text, arguments, expected):
    words = unwrap(parse(text).commands[0].words, **arguments)
    assert " ".join(word.value for word in words) == expected


PLAIN = st.one_of(
    st.sampled_from(
        ["if", "do", "done", "for", "in", "case", "export", "time", "eval", "sh", "-c", "A=1", "=="]
    ),
    st.text(f"ab1-_./=:,@%+^~*?é{ANY}", min_size=1, max_size=5),
)
PIECES = st.sampled_from(
    [
        *"a \n\"'`\\$#&|;<>(){}[]!=é\0\ud800",
        *(
            "$(",
            "${",
            "<<A",
            "\nA\n",
            "[[ ",
            " ]]",
            "if ",
            "case ",
            " in ",
            "sh -c ",
            "eval ",
            "<secret>",
            "f() ",
        ),
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PLAIN, max_size=6).map(" ".join))
def test_a_line_of_plain_words_reads_the_same_without_the_grammar(text):
    with mock.patch.object(shell, "_is_plain", return_value=False):
        parsed = parse(text)
    assert parse(text).commands == parsed.commands


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(PIECES, max_size=25).map("".join))
def test_every_word_of_any_text_is_where_it_says(text):
    commands = parse(text).commands
    for position, command in enumerate(commands):
        assert command.piped.stop <= position
        for word in command.words:
            assert text[word.start : word.end] == word.text
            assert word.runs.stop <= position


def test_plain_words_load_no_grammar_and_a_grammar_loads_no_package():
    code = (
        "import sys; from homolog.syntax.shell import parse; parse('git status');"
        "assert 'tree_sitter' not in sys.modules; parse('a | b'); assert 'tree_sitter_bash' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    ["$(" * 5000 + "a" + ")" * 5000, "eval " * 2000 + "a", "a | " * 50_000],
    ids=["nested", "eval", "pipes"],
)
def test_what_costs_too_much_is_said_to_be_unread(text):
    assert not parse(text).complete


@pytest.mark.parametrize("piece", ["a && ", "( ", "a ", "'a'", "$(a) "])
def test_a_long_text_is_read_in_good_time(piece):
    start = time.process_time()
    assert parse(piece * 5000 + "z").commands[-1].values[-1].endswith("z")
    assert time.process_time() - start < 3
