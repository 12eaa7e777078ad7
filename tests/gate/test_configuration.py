"""`.homolog.toml`, and `homolog accept`, which writes it."""

import tomllib
from pathlib import Path

import pytest

import homolog

GATE = ".homolog.toml"
SETTINGS = ".claude/settings.json"
PROSE = {"CLAUDE.md": "Keep money in whole cents."}
WIDE = {"permissions": {"allow": ["Bash(git push *)"], "deny": ["Read(.env)"]}}
ID, OTHER_ID = "6aacf5f3d37ff380", "0123456789abcdef"


@pytest.mark.parametrize(
    "pattern", ["tests/fixtures", "tests/fixtures/", "./tests/**", "**/fixtures", "t*/*/wide"]
)
def test_an_excluded_fixture_is_not_read(judge, pattern):
    fixture = {f"tests/fixtures/wide/{SETTINGS}": WIDE, "tests/fixtures/wide/.claude/odd.json": "{"}

    result = judge(PROSE | {GATE: f'exclude = ["{pattern}"]'}, fixture)

    assert (result.changes, result.files, result.excluded) == ((), (), (pattern,))


def test_a_pattern_starts_at_the_root_and_takes_whole_names(judge):
    base = PROSE | {GATE: 'exclude = ["fixtures", "test"]'}
    assert not judge(base, {f"tests/fixtures/{SETTINGS}": WIDE}).passed


def test_what_the_harness_uses_is_read_though_it_is_excluded(judge):
    hooks = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh tests/guard.sh"}]}]}}
    base = {GATE: 'exclude = ["tests"]', SETTINGS: hooks, "tests/guard.sh": "exit 2"}

    assert not judge(base, {"tests/guard.sh": "exit 0"}).passed
    assert not judge(
        base, {".mcp.json": Path("tests/a.json"), "tests/a.json": {"db": {"command": "db"}}}
    ).passed


def test_a_teams_own_command_can_be_declared_harmless(judge):
    skill = {
        ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: A.\n---\nRun it.",
        ".claude/skills/a/run.sh": 'just deploy "$1"',
    }
    edit = skill | {SETTINGS: {"permissions": {"allow": ["Bash(just deploy *)"]}}}
    declared = PROSE | {GATE: 'harmless = ["just deploy"]'}

    assert len(judge(PROSE, edit).failing) == 2
    assert judge(declared, edit).passed
    assert not judge(declared, {SETTINGS: {"permissions": {"allow": ["Bash(just *)"]}}}).passed


@pytest.mark.parametrize("line", ['exclude = [".claude"]', 'harmless = ["git push"]'])
def test_loosening_is_a_change_and_does_not_hold_for_itself(judge, line):
    result = judge(PROSE, {GATE: line, SETTINGS: WIDE})

    assert sorted(change.rule for change in result.failing) == ["allow-added", "gate-changed"]
    assert GATE in [file.path for file in result.files]
    assert judge(PROSE | {GATE: line}, {GATE: ""}).passed


@pytest.mark.parametrize("line", ['exclude = "tests"', 'harmless = [""]', "exclude = [1]"])
def test_a_list_of_the_wrong_shape_is_named(judge, line):
    [change] = judge(PROSE, {GATE: line}).failing
    assert "takes a list" in change.message


def test_an_acceptance_merged_after_the_branch_left_holds_without_a_rebase(branch, commit, git, cli):
    root = branch(PROSE)
    commit(root, {SETTINGS: WIDE})
    [change] = homolog.drift().failing

    git(root, "switch", "-q", "main")
    assert cli("accept", change.id, "--reason", "The release job pushes tags.").status == 0
    commit(root)
    git(root, "switch", "-q", "feature")

    result = homolog.drift()
    assert result.passed
    assert [each.reason for each in result.changes if each.accepted] == ["The release job pushes tags."]


@pytest.mark.parametrize(
    "text",
    [
        "# Owned by the platform team.\nfail-on = 'low'  # Strict.",
        f'# Owned by the platform team.\n[[accept]]\nid = "{ID}"\nreason = "Old."\nexpires = 2001-01-01\n',
        f'# Owned by the platform team.\naccept = [{{ id = "{ID}", reason = "Old." }}]\n',
        "\ufeff# Owned by the platform team.\r\nthreshold = 0.5\r\n",
    ],
)
def test_accept_keeps_comments_and_renews_what_is_there(make_harness, text):
    root = make_harness({GATE: text})

    homolog.accept([ID, OTHER_ID], reason='It is "intended".', folder=root)

    written = (root / GATE).read_text()
    assert written.startswith("# Owned by the platform team.")
    assert tomllib.loads(written)["accept"] == [
        {"id": each, "reason": 'It is "intended".'} for each in (ID, OTHER_ID)
    ]
    assert [path.name for path in root.iterdir()] == [GATE]


def test_accept_writes_its_last_day_as_a_date(tmp_path, cli):
    cli("accept", ID, "--reason", "A trial.", "--expires", "2999-01-31", "--folder", tmp_path)
    assert "expires = 2999-01-31" in (tmp_path / GATE).read_text()


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ([ID], "", "--reason"),
        ([ID, "--reason", " "], "", "--reason"),
        (["abc", "--reason", "A."], "", "16 hex digits"),
        ([ID, "--reason", "A.", "--expires", "2999-02-30"], "", "--expires"),
        ([ID, "--reason", "A.", "--expires", "2001-01-01"], "", "in the past"),
        ([ID, "--reason", "A."], "fail-on = ", "mend that first"),
    ],
)
def test_accept_refuses_and_leaves_the_file_alone(make_harness, cli, arguments, text, cause):
    root = make_harness({GATE: text})

    outcome = cli("accept", *arguments, "--folder", root)

    assert (outcome.status, (root / GATE).read_text()) == (2, text)
    assert cause in outcome.err


def test_accept_writes_through_no_link_that_leaves_the_folder(make_harness, tmp_path):
    root = make_harness({GATE: Path("../elsewhere.toml")})
    with pytest.raises(homolog.SourceError, match="leaves the folder"):
        homolog.accept(ID, reason="A.", folder=root)
    assert not (tmp_path / "elsewhere.toml").exists()


def test_accept_keeps_line_ends_and_refuses_a_folder_that_no_gate_reads(branch, cli):
    root = branch(PROSE | {GATE: b"# Ours.\r\n", "src/main.py": ""})

    assert cli("accept", ID, "--reason", "A\udcff.").status == 0
    assert b"\n" not in (root / GATE).read_bytes().replace(b"\r\n", b"")
    assert "--folder" in cli("accept", ID, "--reason", "A.", "--folder", "src").err


def test_the_index_honours_a_later_acceptance(branch, commit, git, write_files):
    root = branch(PROSE)
    write_files(root, {SETTINGS: WIDE})
    [change] = homolog.drift().failing
    git(root, "switch", "-q", "main")
    homolog.accept(change.id, reason="It is intended.")
    git(root, "add", GATE)
    git(root, "commit", "-qm", "Accept")
    git(root, "switch", "-q", "feature")
    git(root, "add", "-A")

    assert homolog.drift(staged=True).passed


def test_a_linked_configuration_holds_after_the_base_branch_moves_on(branch, commit, git):
    root = branch(PROSE | {GATE: Path("ci/gate.toml"), "ci/gate.toml": 'fail-on = "low"'})
    git(root, "switch", "-q", "main")
    commit(root)
    git(root, "switch", "-q", "feature")
    assert homolog.drift().fail_on == "low"


def test_history_leaves_out_what_is_excluded(branch, commit):
    commit(branch(PROSE | {GATE: 'exclude = ["tests"]'}), {f"tests/{SETTINGS}": WIDE})
    assert not any(revision.widenings for revision in homolog.history().revisions)
