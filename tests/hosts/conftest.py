import json

import pytest

import homolog
from homolog.model.items import Hook, Permission, Prompt, Server, Setting


@pytest.fixture
def inventory(make_harness):
    """Audit some files. A line of instructions stands beside them, so that there is always a harness."""

    def read(files):
        root = make_harness({"beside/AGENTS.md": "Be brief."} | files)
        return homolog.audit(root).harness.inventory

    return read


@pytest.fixture
def contents(inventory):
    """Put into words all that some files declare, and all that is wrong with them.

    What belongs to a host other than the expected one starts with that host's name.
    """

    def describe(host, files):
        found = inventory(files)
        items = [item for item in found.items() if item.scope != "beside"]
        lines = [_words(item) if item.host == host else f"{item.host}'s {_words(item)}" for item in items]
        lines += [f"flaw {flaw.rule}" for flaw in found.flaws]
        lines += [f"skipped {entry.cause.name.lower()}" for entry in found.skipped]
        return sorted(lines)

    return describe


@pytest.fixture
def changes(make_harness):
    def between(before, after):
        roots = [make_harness({"beside/AGENTS.md": "Be brief."} | files) for files in (before, after)]
        return homolog.drift(*roots).changes

    return between


@pytest.fixture
def verdicts(changes):
    """List the rule and severity of each change. That a prompt's text was edited along the way is left out."""

    def between(before, after):
        found = (change for change in changes(before, after) if change.rule != "prompt-edited")
        return sorted(f"{change.rule} {change.severity}" for change in found)

    return between


def _words(item):
    match item:
        case Prompt():
            return _prompt_words(item)
        case Server():
            words = f"server {item.name}" if item.loads else f"unloaded server {item.name}"
        case Permission():
            words = f"ignored {item.effect} {item.name}" if item.ignored else f"{item.effect} {item.name}"
        case Hook():
            words = f"hook {item.name}"
        case Setting():
            value = item.value if isinstance(item.value, str) else json.dumps(item.value)
            words = f"{item.name} = {value}"
    return f"{words} of {item.owner}" if item.owner else words


def _prompt_words(prompt):
    words = f"{prompt.kind} {prompt.name}"
    if prompt.kind == "instructions" and not prompt.always:
        words += " on demand"
    if prompt.tools is not None:
        words += f" with only {' '.join(prompt.tools)}"
    if prompt.withheld != ():
        words += f" without {' '.join(prompt.withheld)}"
    return words
