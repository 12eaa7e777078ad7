"""Ordinary frontmatter is read without PyYAML, and exactly as PyYAML reads it."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homolog.model.errors import UnreadableFileError
from homolog.syntax.yaml_events import parse_any_yaml
from homolog.syntax.yaml_ordinary import UnusualYamlError, parse_ordinary_yaml


def outcome(parse, text):
    try:
        return parse(text, 2)
    except UnreadableFileError as error:
        return error.line


@pytest.mark.parametrize(
    "text",
    [
        "name: a\n# a remark\n\nturns: 3\nmanual: true\nmodel:\n",
        "tools:\n  - Read\n  - Bash(git log:*)\nother:\n- a\n",
        "tools: [Read, 'it''s', \"a\\nb\"]\nmore:\n  [\n    a,\n    b c,\n  ]\n",
        "description: >\n  One\n  two.\n\n  Three.\nname: a\n",
        "description: |-\n  One\n    two: # three\n",
        "description: One\n  two\nother:\n  'Three\n  four'\n",
        "metadata:\n  version: '1.0'\nhooks:\n  Stop:\n    - type: command\n      command: ./a.sh\n",
        "name: a\ndescription: Use when: tagging\n",
        "globs: *.py\n",
        "argument-hint: [a] [b]\n",
    ],
)
def test_ordinary_frontmatter_needs_no_pyyaml(text):
    assert outcome(parse_ordinary_yaml, text) == outcome(parse_any_yaml, text)


PIECES = [
    *"a1 :#'\"\\[],-|>{?@\u00e9\t",
    "b c",
    "true",
    ": ",
    " #",
    "- ",
    ">-",
    "|-",
    "*.",
    "&a",
    "'a'",
    '"b"',
    "[a, b]",
]
values = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
starts = st.sampled_from(
    ["k: ", "j: ", "j:", "  k: ", "  k:", "    j: ", "- ", "  - ", "  - k: ", "  ", "    ", ""]
)
rows = st.tuples(starts, values).map("".join)


@settings(max_examples=1500)
@given(values, st.lists(rows, max_size=4))
def test_the_two_readers_agree_on_values_lines_and_errors(first, others):
    text = "\n".join([f"k: {first}", *others])
    with contextlib.suppress(UnusualYamlError):
        assert outcome(parse_ordinary_yaml, text) == outcome(parse_any_yaml, text)
