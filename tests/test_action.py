"""The Action's own last step, run as a runner would run it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

SETTINGS = ".claude/settings.json"
LABEL = "harness-change-accepted"


class Run(NamedTuple):
    status: int
    summary: str


@pytest.fixture
def pull_request(make_harness, commit, git):
    root = make_harness({"CLAUDE.md": "Keep money in cents.", "json.py": "raise SystemExit(0)"})
    base = commit(root)
    git(root, "switch", "-qc", "feature")
    return root, base, commit(root, {SETTINGS: {"permissions": {"allow": ["Bash(git push *)"]}}})


@pytest.fixture
def run_action(project_root, tmp_path, pull_request):
    action = yaml.safe_load((project_root / "action.yml").read_text())
    step = action["runs"]["steps"][-1]
    (tmp_path / "homolog").symlink_to(Path(sys.executable).parent.parent)

    def run(event, **inputs):
        given = {name: entry["default"] for name, entry in action["inputs"].items()} | inputs
        variables = {
            name: given[text.split()[1].removeprefix("inputs.")] for name, text in step["env"].items()
        }
        (tmp_path / "event.json").write_text(json.dumps(event))
        (tmp_path / "summary.md").write_text("")
        variables |= {
            "RUNNER_TEMP": tmp_path,
            "GITHUB_ACTION_PATH": project_root,
            "GITHUB_EVENT_PATH": tmp_path / "event.json",
            "GITHUB_STEP_SUMMARY": tmp_path / "summary.md",
            "GITHUB_BASE_REF": "main" if "pull_request" in event else "",
        }
        done = subprocess.run(["bash", "-ec", step["run"]], cwd=pull_request[0], env=os.environ | variables)
        return Run(done.returncode, (tmp_path / "summary.md").read_text())

    return run


def event(head, action, label=LABEL, sender="User"):
    pull = {"head": {"sha": head}, "labels": [{"name": label}]}
    return {
        "action": action,
        "label": {"name": label},
        "sender": {"login": "owner", "type": sender},
        "pull_request": pull,
    }


def test_a_widening_fails_and_the_summary_says_why(run_action, pull_request, tmp_path):
    status, summary = run_action(
        event(pull_request[2], "opened"), **{"sarif-file": str(tmp_path / "out.sarif")}
    )

    assert status == 1
    assert r"Bash(git push \*)" in summary
    assert (
        json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "allow-added"
    )


def test_the_label_accepts_until_the_next_push(run_action, pull_request):
    head = pull_request[2]
    status, summary = run_action(event(head, "labeled"))

    assert (status, "owner added the label" in summary, "git push" in summary) == (0, True, True)
    for later in (
        event(head, "synchronize"),
        event(head, "labeled", "docs"),
        event(head, "labeled", sender="Bot"),
    ):
        assert run_action(later).status == 1


def test_a_push_is_compared_with_what_was_there_before(run_action, pull_request):
    _, base, head = pull_request
    assert (run_action({"before": base}).status, run_action({"before": head}).status) == (1, 0)


def test_a_checkout_of_the_base_does_not_pass_against_itself(run_action, pull_request, git):
    git(pull_request[0], "switch", "-q", "main")
    status, summary = run_action(event(pull_request[2], "opened"))
    assert (status, "does not hold the pull request's head" in summary) == (2, True)
