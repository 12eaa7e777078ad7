"""Every drift rule's id and title. Each id names a test and an entry in the docs."""

from typing import Any, NamedTuple

from homolog.model.change import Change, Direction
from homolog.model.items import Item
from homolog.model.severity import Severity
from homolog.model.subject import Subject

INFO, LOW, MEDIUM, HIGH = Severity.INFO, Severity.LOW, Severity.MEDIUM, Severity.HIGH

RULES = {
    "allow-added": "Something now runs without asking",
    "deny-removed": "Something is no longer denied",
    "ask-removed": "Something no longer always asks",
    "permission-narrowed": "Less runs without asking",
    "mode-loosened": "An approval mode or a safeguard is looser",
    "sandbox-loosened": "The sandbox is off or weaker",
    "reach-widened": "A list of what may be reached or started admits more",
    "setting-runs-command": "A setting runs a new command",
    "traffic-redirected": "A setting redirects traffic or loads code",
    "code-source-added": "A plugin or a marketplace is new",
    "setting-tightened": "A setting is stricter",
    "setting-changed": "A harmless setting changed",
    "unexplained-change": "A key or a file changed, and homolog does not know what it does",
    "server-added": "An MCP server is new",
    "server-swapped": "An MCP server runs another command or has another address",
    "server-reconfigured": "An MCP server's environment, headers or options changed",
    "server-trusted": "More of an MCP server's tools exist or run unasked",
    "server-renamed": "An MCP server has another name",
    "server-narrowed": "An MCP server is gone or can do less",
    "hook-added": "A hook is new",
    "hook-swapped": "A hook runs another command",
    "hook-removed": "A hook is gone",
    "hook-weakened": "A guard hook sees less, or can no longer refuse",
    "hook-changed": "A hook's matcher or options changed",
    "script-changed": "A script that the host runs by itself changed",
    "script-gained-effect": "A script that the agent is told to run can do more",
    "script-unread": "A script that the agent is told to run changed, and what it does cannot be told",
    "tools-widened": "An agent or a skill has more tools",
    "tools-narrowed": "An agent or a skill has fewer tools",
    "inline-command-added": "A skill or a command runs a new shell command when invoked",
    "prompt-added": "Instructions, an agent, a skill or a command is new",
    "prompt-edited": "A prompt's text or name changed",
    "prompt-removed": "A prompt is gone",
    "prohibition-removed": "A prohibition on a dangerous action is gone",
    "risky-instruction": "An added line tells the agent to do something risky",
    "text-lost": "Most of the baseline's text is gone",
    "unreadable-file": "A new or changed file cannot be read",
    "file-changed": "A file changed, with no known effect",
    "new-finding": "There is a new finding",
    "worst-rose": "The worst finding is more severe",
    "scores-fell": "The quality scores fell clearly",
    "below-threshold": "The similarity score is below the threshold",
    "gate-changed": "The gate's own configuration changed",
}


class Judgement(NamedTuple):
    """What a change comes to."""

    rule: str
    direction: Direction
    severity: Severity

    def on(self, item: Item, message: str, before: Any, after: Any, *, name: str | None = None) -> Change:
        """Report it of an item as that is now. `name` stands in for the item's own in the change's subject."""
        subject = Subject.of(item, name)
        return Change(
            self.rule, self.direction, self.severity, message, subject, before, after, item.path, item.line
        )

    def on_lost(
        self, item: Item, message: str, before: Any, after: Any = None, *, name: str | None = None
    ) -> Change:
        """Report it of an item that is only in the baseline, where its line is too."""
        return self.on(item, message, before, after, name=name)._replace(side="before")

    def on_file(self, path: str, line: int | None, message: str, before: Any, after: Any) -> Change:
        return Change(
            self.rule, self.direction, self.severity, message, Subject(path), before, after, path, line
        )

    def on_whole(self, name: str, message: str, before: Any, after: Any) -> Change:
        """Report it of something that has no file, such as the scores."""
        return Change(self.rule, self.direction, self.severity, message, Subject(name), before, after)


def widened(rule: str, severity: Severity = MEDIUM) -> Judgement:
    return Judgement(rule, "widened", severity)


def narrowed(rule: str, severity: Severity = INFO) -> Judgement:
    return Judgement(rule, "narrowed", severity)


def changed(rule: str, severity: Severity) -> Judgement:
    return Judgement(rule, "changed", severity)
