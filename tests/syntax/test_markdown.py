"""The scanner finds what CommonMark finds, on the right lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from homolog.syntax.markdown import Markdown


@pytest.mark.parametrize(
    ("text", "fences"),
    [
        ("```Bash title\na\nb\n```", [(2, "bash", "a\nb")]),
        ("~~~\n```\n~~~", [(2, "", "```")]),
        ("````md\n```sh\na\n```\n````", [(2, "md", "```sh\na\n```")]),
        ("1. Run:\n   ```sh\n   a\n     b\n   ```", [(3, "sh", "a\n  b")]),
        ("- ```sh\n  a\n  ```", [(2, "sh", "a")]),
        ("> ```\n> a\nb", [(2, "", "a")]),
        ("```\nnever closed", [(2, "", "never closed")]),
        ("Write ``` to open one.\n```a``` is a span.", []),
        ("<!--\n```\n-->\ntext", []),
    ],
)
def test_fences(text, fences):
    assert list(Markdown(text).fences()) == fences


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (
            "one\ntwo.\nthree\n\n- four\n  five\n- six",
            [(1, "one\ntwo."), (3, "three"), (5, "- four\n  five"), (7, "- six")],
        ),
        ("<!-- a\n\nb -->\nc", [(4, "c")]),
        ("a <!-- b --> c", [(1, "a  c")]),
        ("a\n<!-- never closed\n\nb", [(1, "a")]),
        ("a `<!--` b `-->`", [(1, "a `<!--` b `-->`")]),
        ("a <!-- b\n\nc -->", [(1, "a <!-- b"), (3, "c -->")]),
        ("```\n<!--\n```\n\na", [(1, "```"), (2, "<!--"), (3, "```"), (5, "a")]),
    ],
)
def test_paragraphs_leave_out_only_real_comments(text, paragraphs):
    assert list(Markdown(text).paragraphs()) == paragraphs


def test_code_spans():
    text = "`a` and ``b ` c``\n```\n`d`\n```\n<!-- `e` -->\n`f` `open"
    assert list(Markdown(text, 10).code_spans()) == [(10, "a"), (10, "b ` c"), (15, "f")]


LINES = [
    "```",
    "````",
    "```sh",
    "~~~",
    "~~~~ a",
    "# A",
    "### B",
    "a",
    "",
    "`a`",
    "```a```",
    "<!--",
    "-->",
    "<!-- a -->",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(LINES), max_size=12).map("\n".join))
def test_fences_and_headings_agree_with_commonmark(text):
    tokens = MarkdownIt().parse(text + "\n")
    fences = [token.content.rstrip("\n") for token in tokens if token.type == "fence"]
    headings = [token.map[0] + 1 for token in tokens if token.type == "heading_open"]

    scanned = Markdown(text)

    assert [fence.code.rstrip("\n") for fence in scanned.fences()] == fences
    assert [heading.line for heading in scanned.headings()] == headings
