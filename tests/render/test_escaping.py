"""A harness's text stays text in every format."""

import re

import pytest

from homolog.render.blocks import Table, Text
from homolog.render.markdown import escape, to_markdown
from homolog.render.text import to_text

HOSTILE = '\x1b[2J\x9b\r\n::error::x\u202e</script><img src=x onerror=alert(1)>"|`[a](b)'


@pytest.mark.parametrize(
    ("command", "form"),
    [
        *(("similarity", form) for form in ("text", "json", "markdown", "mermaid")),
        *(
            (command, form)
            for command in ("audit", "drift")
            for form in ("text", "json", "markdown", "sarif")
        ),
    ],
)
def test_hostile_names(make_harness, cli, command, form):
    hooks = {HOSTILE: [{"matcher": HOSTILE, "hooks": [{"command": HOSTILE}]}]}
    files = {
        "opencode.json": {"agent": {HOSTILE: {}}, HOSTILE: HOSTILE},
        ".mcp.json": {"mcpServers": {HOSTILE: {"command": "npx", "args": [HOSTILE]}}},
        ".claude/settings.json": {
            "permissions": {"allow": [f"Bash(sudo {HOSTILE})", HOSTILE]},
            "hooks": hooks,
        },
        f".claude/commands/{HOSTILE.replace('/', '')}.md": "---\nbroken\n---\n",
    }
    sources = [make_harness({"CLAUDE.md": "Hi."}), make_harness(files, name=HOSTILE.replace("/", ""))]

    status, out, error = cli(command, *sources[command == "audit" :], "--format", form)

    assert status in (0, 1)
    assert "onerror" in out
    assert all(
        line.isprintable() and not line.lstrip().startswith("::") for line in (out + error).split("\n")
    )
    if form in ("markdown", "mermaid"):
        assert not re.search(r"<(?!br>)|(?<!\\)\]\(", re.sub(r"(?<!\\)`[^`]*`", "", out))


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("Bash(npm *) snake_case _a_", r"Bash(npm \*) snake_case \_a\_"),
        ("ping @team about #12 at https://example.com", "ping `@team` about `#12` at `https://example.com`"),
        ("# no heading", r"\# no heading"),
    ],
)
def test_markdown_neither_formats_nor_links_nor_pings(text, escaped):
    assert escape(text) == escaped


def test_a_cell_cannot_leave_its_table():
    assert to_markdown([Table(["a"], [["x | y\n| z"]])]).splitlines()[2] == r"| x \| y\\n\| z |"


def test_a_line_cannot_command_a_ci_runner():
    assert to_text([Text("::stop-commands::x"), Text("##[error]x")]) == ": :stop-commands::x\n\n## [error]x\n"
