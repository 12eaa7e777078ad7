"""The GitHub Action: run the drift gate for this event, and write the job summary."""

import json
import os
from pathlib import Path
from typing import Any

import homolog
from homolog.model.errors import HomologError, SourceError
from homolog.ops.drift import Drift
from homolog.render.blocks import Block, Heading, Text
from homolog.render.markdown import to_markdown
from homolog.render.text import to_text
from homolog.render.views.drift import sarif, view
from homolog.trees.git import DEEPEN, git


def main() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    label = os.environ.get("INPUT_ACCEPT_LABEL", "")
    try:
        result = judge(event)
    except HomologError as error:
        report([Text(f"Could not check: {error}", "bad")])
        return 2
    if is_accepted(event, label):
        reason = f"{event['sender']['login']} added the label {label}"
        changes = (c._replace(reason=reason) if c in result.failing else c for c in result.changes)
        result = result._replace(changes=tuple(changes))

    blocks = [*view(result), *(Text(f"Note: {warning}", "warn") for warning in result.warnings)]
    if label and "pull_request" in event and not result.passed:
        blocks.append(Text(f"Or a maintainer can add the label {label}, removing it first if it is there."))
    report(blocks)
    if path := os.environ.get("INPUT_SARIF_FILE"):
        Path(path).write_text(json.dumps(sarif(result)))
    return 0 if result.passed else 1


def judge(event: dict[str, Any]) -> Drift:
    folder = os.environ.get("INPUT_PATH") or "."
    base = None
    if "pull_request" in event:
        # Under pull_request_target the checkout is the base by default, and would pass against itself.
        head = event["pull_request"]["head"]["sha"]
        if git(folder, "merge-base", head, "HEAD", check=False) != head:
            raise SourceError(
                f"the checkout does not hold the pull request's head; check it out, and {DEEPEN}"
            )
    elif (before := event.get("merge_group", {}).get("base_sha") or event.get("before", "")).strip("0"):
        base = f"{folder}@{before}"
    fail_on, threshold = (os.environ.get(name) or None for name in ("INPUT_FAIL_ON", "INPUT_THRESHOLD"))
    return homolog.drift(base, folder=folder, fail_on=fail_on, threshold=threshold)


def is_accepted(event: dict[str, Any], label: str) -> bool:
    """Only the run that adding the label starts counts. A later push still carries the label, and is unseen."""
    is_label = event.get("action") == "labeled" and event["label"]["name"] == label
    return bool(is_label and event["sender"]["type"] == "User")


def report(blocks: list[Block]) -> None:
    print(to_text(blocks))
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(to_markdown([Heading("Harness drift"), *blocks]))


if __name__ == "__main__":
    raise SystemExit(main())
