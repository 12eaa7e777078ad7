"""`drift --diff`: which text is shown, from where, and that no secret is."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import homolog
from homolog.mcp.shorten import answer_of, shorten
from homolog.render.text import to_text
from homolog.render.views.drift import markdown, sarif, view
from tests.syntax.test_redaction import ENDINGS, PLACES, plant

SKILL = ".claude/skills/ship"
START = {f"{SKILL}/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nRun the old tests first.\n"}
EDIT = {f"{SKILL}/SKILL.md": START[f"{SKILL}/SKILL.md"].replace("old", "new")}
ISSUED = [
    *(
        f"{prefix}Canary7{'aB3' * 10}"
        for prefix in ("sk-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-")
    ),
    *(
        f"{prefix}Canary7{'aB3' * 10}"
        for prefix in ("xapp-", "pplx-", "npm_", "hf_", "AIza", "figd_", "pypi-AgE")
    ),
    "AKIACANARY7AAAAAAAAA",
    "eyJCanary7aaaaa.Canary7bbbbb.Canary7ccccc",
]
EVERY_PLACE = [
    # A secret that is also a plain name is that name wherever a host's reader shows it.
    *(
        (name.replace(".mcp.json", "a.json") if '"name": "@@"' in text else name, text)
        for name, text in PLACES
    ),
    *((name, f"Use {token} here") for token in ISSUED for name in ("a.md", "a.sh", "a.py", "a.txt")),
    *((name, f'"note": "{token}"') for token in ISSUED for name in ("a.json", "a.yaml", "a.toml")),
    *((name, "@@") for name in (".credentials.json", "id_rsa", "token.txt", ".env")),
]


@pytest.fixture
def diffs(make_harness):
    def run(before, after):
        result = homolog.drift(make_harness(START | before), make_harness(START | after), diff=True)
        return {diff["path"]: diff for diff in result.to_json()["diffs"]}

    return run


def test_json_has_the_lines_and_the_changed_words(diffs):
    [diff] = diffs({}, EDIT).values()

    assert (diff["status"], diff["added"], diff["removed"], diff["notes"]) == ("changed", 1, 1, [])
    assert diff["hunks"] == [
        {
            "before": 2,
            "after": 2,
            "lines": [
                *(" name: ship", " description: Ships.", " ---"),
                *("-Run the old tests first.", "+Run the new tests first."),
            ],
            "edits": [{"line": 5, "removed": ["old"], "added": ["new"]}],
        }
    ]


def test_without_the_flag_no_text_is_read_again(make_harness, cli):
    sources = make_harness(START), make_harness(EDIT)

    assert "diffs" not in cli("drift", *sources, "--format", "json").json
    assert "tests first" not in cli("drift", *sources).out
    assert "Run the [-old-]{+new+} tests first." in cli("drift", *sources, "--diff").out


def test_a_moved_file_is_compared_with_what_it_was(make_harness):
    moved = {".claude/skills/release/SKILL.md": EDIT[f"{SKILL}/SKILL.md"]}

    [diff] = homolog.drift(make_harness(START), make_harness(moved), diff=True).diffs

    assert (diff.renamed_from, diff.added, diff.removed) == (f"{SKILL}/SKILL.md", 1, 1)


@pytest.mark.parametrize(
    ("before", "after", "note"),
    [
        (b"\0one", b"\0two", "The old file is binary"),
        ("small", "large\n" * 200_000, "The new file is larger than 1 MB"),
        (None, "large\n" * 900_000, "It is larger than 1 MB"),
        ("one\ntwo\n", "one\r\ntwo", "Only its line ends or its encoding changed"),
        (None, "", "It is empty"),
    ],
    ids=["binary", "large", "very large", "line ends", "empty"],
)
def test_a_file_with_no_lines_to_show_says_why(diffs, before, after, note):
    path = f"{SKILL}/scripts/run.sh"

    diff = diffs({path: before}, {path: after})[path]

    assert diff["hunks"] == []
    assert note in diff["notes"][0]


def test_a_link_shows_where_it_points_and_is_not_followed(diffs, tmp_path):
    (tmp_path / "outside").write_text("Canary")
    path = f"{SKILL}/notes"

    diff = diffs({path: Path("SKILL.md")}, {path: Path("../../../../outside")})[path]

    assert "It is a link" in diff["notes"][0]
    assert diff["hunks"][0]["lines"] == ["-SKILL.md", "+../../../../outside"]


def test_a_mode_and_a_submodule_are_told(make_harness, commit, git):
    root = make_harness(START | {f"{SKILL}/run.sh": "ls\n"})
    commit(root)
    for digit in "12":
        git(root, "update-index", "--add", "--cacheinfo", f"160000,{digit * 40},{SKILL}/vendored")
        git(root, "update-index", "--chmod=-x" if digit == "1" else "--chmod=+x", f"{SKILL}/run.sh")
        git(root, "commit", "-qm", "change")

    script, submodule = homolog.drift(f"{root}@HEAD~1", f"{root}@HEAD", diff=True).diffs

    assert script.notes == ("It is now executable.", "Its text is the same.")
    assert f"went from {'1' * 12} to {'2' * 12}" in submodule.notes[0]


@pytest.fixture(params=["file", "dict", "result", "store"])
def audit_of(request, tmp_path):
    def audited(folder):
        result = homolog.audit(folder, save=request.param == "store")
        (tmp_path / "audit.json").write_text(json.dumps(result.to_json()))
        forms = {"file": tmp_path / "audit.json", "dict": result.to_json(), "store": f"store:{result.saved}"}
        return forms.get(request.param, result)

    return audited


def test_the_source_of_an_audit_is_opened_again_and_checked(audit_of, make_harness, write_files):
    old, new = make_harness(START), make_harness(EDIT)
    audit = audit_of(old)

    def diff():
        return homolog.drift(audit, new, diff=True).diffs[0]

    assert diff().removed == 1
    write_files(old, {f"{SKILL}/SKILL.md": "Something else."})
    assert (diff().hunks, "has moved on" in diff().notes[0]) == ((), True)
    shutil.rmtree(old)
    assert (diff().hunks, "is gone" in diff().notes[0]) == ((), True)


def test_git_has_what_an_audited_folder_no_longer_does(audit_of, make_harness, commit):
    root = make_harness(START)
    commit(root)
    audit = audit_of(root)
    commit(root, EDIT)

    assert homolog.drift(audit, root, diff=True).diffs[0].removed == 1


def every_output(result):
    outputs = [to_text(view(result)), to_text(view(result, everything=True), colour=True), markdown(result)]
    answer = shorten(answer_of(result), "homolog drift")
    return "\n".join([*outputs, *map(json.dumps, (result.to_json(), sarif(result), answer))])


def planted(places, ending, last_line):
    """Put each place in a file of its own, whose last line may differ, so that the secret is in its context."""
    files = {
        f"{SKILL}/files/{number}/{name}": plant(text, ending) for number, (name, text) in enumerate(places)
    }
    return {path.replace("/SKILL.md", "/notes.md"): f"{text}\n{last_line}" for path, text in files.items()}


def assert_no_secret_shows(make_harness, places, ending, fate):
    with_secrets = planted(places, ending, "")
    others = {
        "added": {},
        "removed": {},
        "changed": planted(places, f"{ending}Z", ""),
        "context": planted(places, ending, "\n"),
    }
    sources = [make_harness(START | others[fate]), make_harness(START | with_secrets)]
    if fate == "removed":
        sources.reverse()

    result = homolog.drift(*sources, diff=True)

    assert fate == "changed" or len([diff for diff in result.diffs if diff.hunks]) == len(places)
    assert [line for line in every_output(result).lower().splitlines() if "canary" in line] == []


FATES = ["added", "removed", "changed", "context"]


@pytest.mark.parametrize("fate", FATES)
def test_no_planted_secret_reaches_any_format(make_harness, fate):
    assert_no_secret_shows(make_harness, EVERY_PLACE, "x", fate)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(EVERY_PLACE), min_size=1, max_size=4), ENDINGS, st.sampled_from(FATES))
def test_no_planted_secret_of_any_spelling_reaches_any_format(make_harness, places, ending, fate):
    assert_no_secret_shows(make_harness, places, ending, fate)


def test_no_secret_in_a_hosts_own_files_reaches_any_format(make_harness):
    def harness(secret):
        hook = {
            "type": "command",
            "command": f"notify --channel builds --retries 3 --quiet --token {secret} --fast",
        }
        return make_harness(
            {
                ".mcp.json": {"mcpServers": {"db": {"command": "db", "args": ["--password", secret]}}},
                ".claude/settings.json": {"env": {"DB": secret}, "hooks": {"Stop": [{"hooks": [hook]}]}},
                ".codex/config.toml": f'[mcp_servers.db]\ncommand = "db"\nenv = {{ DB = "{secret}" }}\n',
                ".codex/.env": f"DB={secret}",
                "CLAUDE.md": f"Always deploy with `ship --force --token {secret}`.",
            }
        )

    result = homolog.drift(
        harness("Canary7-with-a-long-tail-1"), harness("Canary8-with-a-long-tail-2"), diff=True
    )

    assert [diff.added > 0 for diff in result.diffs] == [True] * 5
    assert "Canary" not in every_output(result)
    assert "long-tail" not in every_output(result)
