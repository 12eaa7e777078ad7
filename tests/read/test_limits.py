"""Input past a limit is refused by name, and no input ends in anything but a result or a HomologError."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import homolog
from homolog.model import limits
from homolog.sources.source import locate
from homolog.syntax.frontmatter import parse_yaml, split_frontmatter

BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("path", "content", "limit"),
    [
        ("CLAUDE.md", "x" * (limits.FILE_BYTES + 1), "limit of 4 MB"),
        (".mcp.json", "[" * 100_000, "limit of 100 levels"),
        (".mcp.json", '{"a":' * 200 + "1" + "}" * 200, "limit of 100 levels"),
        (".codex/config.toml", "a = " + "[" * 100_000, "limit of 100 levels"),
        (".codex/config.toml", "a." * 100_000 + "b = 1", "limit of 100 levels"),
        (".claude/agents/a.md", "---\na: " + "[" * 200 + "]" * 200 + "\n---\n", "limit of 100 levels"),
        (".claude/agents/a.md", f"---\n{BOMB}---\n", "aliases expand past the limit"),
        (".codex/rules/a.rules", f"prefix_rule(pattern={[['a', 'b']] * 40})", "limit of 1,000 alternatives"),
        (".claude/settings.json", {"permissions": {"allow": ["x" * 30_000]}}, "limit of 20,000 characters"),
        ("a/" * 120 + "CLAUDE.md", "Hello.", "limit of 100 levels"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_past_a_limit(make_harness, commit, cli, path, content, limit):
    root = make_harness({path: content})
    commit(root)

    for source in (root, f"{root}@HEAD"):
        status, _, error = cli("audit", source)
        assert (status, limit in error, error.count("\n")) == (2, True, 1)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "AA=" * 2000 + " https://a/" + "?a=" * 2000},
        {".gemini/settings.json": {"context": {"fileName": "**"}}},
    ],
)
def test_odd_input_below_the_limits_is_read(make_harness, cli, files):
    assert cli("audit", make_harness(files)).status == 0


def test_too_many_files(make_harness, monkeypatch):
    monkeypatch.setattr(limits, "HARNESS_FILES", 3)
    with pytest.raises(homolog.HomologError, match="limit of 3 harness files"):
        homolog.audit(make_harness({f".claude/commands/{n}.md": "Go." for n in range(4)}))


PIECES = [
    *"*?()[]{}\\/:,|!&#'\" \t\n-@$=.~\0é\ue000\u202e",
    *(
        "**",
        ":*",
        "---\n",
        "Bash",
        "Read",
        "mcp__",
        "tools: ",
        "name: ",
        "&a ",
        "*a",
        "  - ",
        "npx ",
        "curl ",
        "--token ",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
KEYS = """permissions allow deny ask hooks PreToolUse matcher command args type url env headers mcpServers servers mcp
    permission bash tools agent agents allowed core exclude sandbox enabled timeout plugins source name skills
    instructions policyPaths context fileName chat.tools.terminal.autoApprove terminalAllowlist defaultMode if
    lspServers toolTimeoutMs enabledMcpjsonServers additionalDirectories effect action"""
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 9)
    | st.floats()
    | texts
    | st.sampled_from(["allow", "deny", "."]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()) | texts, inner, max_size=4)
    ),
    max_leaves=14,
)
CONFIGURATION = """.claude/settings.json .mcp.json opencode.json .gemini/settings.json .cursor/cli.json
    .cursor/hooks.json .cursor/permissions.json .vscode/settings.json .claude-plugin/plugin.json
    .claude-plugin/marketplace.json .harness/mcp-policy.json .harness/manifest.json package.json"""
PROSE = """CLAUDE.md .claude/agents/a.md .claude/skills/a/SKILL.md .opencode/agent/a.md .codex/config.toml
    .codex/rules/a.rules .cursor/rules/a.mdc"""


def survives(before, after):
    result = homolog.drift(before, after)
    saved = homolog.audit(after).to_json()
    assert result.to_json()["passed"] is result.passed
    assert homolog.drift(saved, after).changes == ()


@settings(max_examples=120)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS.split()), values, max_size=4), min_size=2, max_size=2))
def test_any_json_in_any_configuration_file(make_harness, documents):
    survives(
        *(make_harness({"AGENTS.md": "Hi."} | dict.fromkeys(CONFIGURATION.split(), d)) for d in documents)
    )


@settings(max_examples=120)
@given(texts, texts)
def test_any_text_in_frontmatter_and_tool_lists(make_harness, a, b):
    files = (f"---\nname: a\ntools: {x}\nallowed-tools: {y}\n{x}\n---\n{y}" for x, y in ((a, b), (b, a)))
    survives(*(make_harness({"AGENTS.md": "Hi."} | dict.fromkeys(PROSE.split(), text)) for text in files))


@settings(max_examples=150)
@given(st.lists(texts, min_size=4, max_size=4))
def test_any_text_in_a_rule(make_harness, patterns):
    def files(allow, deny):
        tools = ("Bash", "Read", "Edit", "WebFetch", "Shell", "Mcp")
        lists = {
            "allow": [f"{t}({allow})" for t in tools] + [allow],
            "deny": [f"{t}({deny})" for t in tools] + [deny],
        }
        hooks = {"PreToolUse": [{"matcher": deny, "hooks": [{"command": "check"}]}, {"command": allow}]}
        return {
            ".claude/settings.json": {"permissions": lists, "hooks": hooks},
            ".cursor/cli.json": {"permissions": lists},
            ".vscode/settings.json": {"chat.tools.terminal.autoApprove": {f"/{allow}/": True, deny: False}},
            "opencode.json": {"permission": {"bash": {allow: "allow", deny: "deny"}, deny: "ask"}},
        }

    survives(make_harness(files(*patterns[:2])), make_harness(files(*patterns[2:])))


@given(texts)
def test_any_text_as_a_source(text):
    with contextlib.suppress(homolog.HomologError):
        assert locate(text).kind


scalars = st.text("ab1 :#,'\"\\[]-é", max_size=6)
scalars |= (
    scalars.map("'{}'".format) | scalars.map('"{}"'.format) | st.sampled_from(["a", "true", "Null", "a/b"])
)


@settings(max_examples=500)
@given(
    st.lists(
        scalars | st.lists(scalars, max_size=3).map(", ".join).map("[{}]".format), min_size=1, max_size=3
    )
)
def test_lenient_frontmatter_agrees_with_yaml_wherever_that_parses(values):
    header = "".join(f"key{index}: {value}\n" for index, value in enumerate(values))
    fields = split_frontmatter(f"---\n{header}---\n").fields
    with contextlib.suppress(homolog.HomologError):
        assert fields == parse_yaml(header)[0]
