"""The table of ruflo's nine commands. One row gives both a command's flags and its tool's arguments."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Literal, NamedTuple

from homolog.mcp.table import Argument
from homolog.model.clock import timestamp
from homolog.model.errors import HomologError
from homolog.model.harness import Json


class Command(NamedTuple):
    name: str
    module: str  # It has a function of the command's name, whose parameters follow the flags.
    summary: str
    arguments: tuple[Argument, ...]
    heading: Mapping[str, str] = {}  # The keys that every answer starts with, a failure too.
    writes: bool = False

    def run(self, given: Mapping[str, Any], store: Any) -> tuple[Json, int]:
        """Return the command's JSON and its exit status."""
        function = getattr(import_module(f"homolog.ruflo.{self.module}"), _identifier(self.name))
        try:
            answer = function(**{_identifier(a.flag): given.get(a.name) for a in self.arguments}, store=store)
        except HomologError as error:
            return self.failure(str(error)), 2
        return {**self.heading, **answer}, int(bool(answer.get("alert") and answer["alert"]["triggered"]))

    def failure(self, reason: str) -> Json:
        return {
            "degraded": True,
            "reason": reason,
            "error": reason,
            **self.heading,
            "generatedAt": timestamp(),
        }


def _identifier(word: str) -> str:
    return word.lstrip("-").replace("-", "_")


def _input(name: str, flag: str, about: str, file_flag: str = "") -> tuple[Argument, Argument]:
    return (
        Argument(f"{name}File", str, f"{about}, as a JSON file", file_flag or flag, reads="source"),
        Argument(f"{name}Key", str, f"{about}, by its key in the store; a file outranks it", f"{flag}-key"),
    )


def _switch(name: str, flag: str, about: str) -> Argument:
    return Argument(name, bool, about, flag, False)


_PATH = Argument("path", str, "the folder to read", "--path", ".", "source")
_DRY_RUN = _switch("dryRun", "--dry-run", "store nothing")
_AGE = "this age, such as 12h, 7d, 2w or 1m"
_Level = Literal["clean", "low", "medium", "high"]

_ROWS = (
    Command(
        "similarity",
        "compare",
        "Compare two fingerprints with ADR-152's formula",
        (
            *_input("a", "--a", "the first fingerprint"),
            *_input("b", "--b", "the second fingerprint"),
            _switch("perDimension", "--per-dimension", "show all 14 dimensions"),
            Argument("alertBelow", float, "alert if the score is below this, from 0 to 1", "--alert-below"),
        ),
        {"adr": "ADR-152", "skill": "harness-similarity"},
    ),
    Command(
        "genome",
        "scans",
        "Describe a repository's type, roles and risk",
        (
            _PATH,
            Argument(
                "alertOnRiskAbove", float, "alert above this risk, from 0 to 1", "--alert-on-risk-above"
            ),
        ),
    ),
    Command(
        "score",
        "scans",
        "Score a harness's fit, coverage, safety and cost",
        (
            _PATH,
            Argument("alertOnFitBelow", float, "alert below this fit, from 0 to 100", "--alert-on-fit-below"),
        ),
    ),
    Command(
        "mcp-scan",
        "scans",
        "List the findings in a harness's servers, permissions and hooks",
        (
            _PATH,
            Argument(
                "failOn",
                Literal["low", "medium", "high"],
                "alert from low, medium or high",
                "--fail-on",
                "high",
            ),
        ),
    ),
    Command(
        "threat-model",
        "scans",
        "Say whether the agent can reach the shell, the network, files and secrets",
        (
            _PATH,
            Argument(
                "failOn", _Level, "alert from low, medium or high; clean never does", "--fail-on", "high"
            ),
        ),
    ),
    Command(
        "oia-audit",
        "scans",
        "Run every scan and store the result as a baseline",
        (
            _PATH,
            _DRY_RUN,
            Argument("alertOnWorst", _Level, "alert from low, medium or high", "--alert-on-worst"),
        ),
        writes=True,
    ),
    Command(
        "audit-list",
        "trends",
        "List the stored audits, newest first",
        (
            Argument("limit", int, "how many to list", "--limit", 20),
            Argument("since", str, f"only those younger than {_AGE}", "--since"),
        ),
    ),
    Command(
        "audit-trend",
        "trends",
        "Compare two audits by severity, findings and fingerprint",
        (
            *_input("baseline", "--baseline", "the earlier audit"),
            *_input("current", "--current", "the later audit"),
            _switch("alertOnWorsening", "--alert-on-worsening", "alert if the worst severity rose"),
            Argument(
                "alertOnDistanceBelow",
                float,
                "alert on that too, and below this similarity, from 0 to 1",
                "--alert-on-distance-below",
            ),
        ),
    ),
    Command(
        "drift-from-history",
        "trends",
        "Check a folder against its last stored audit, and store it if it passes",
        (
            _PATH,
            Argument("baselineSince", str, f"take only a baseline younger than {_AGE}", "--baseline-since"),
            *_input("baseline", "--baseline", "another baseline", "--baseline-file"),
            Argument("threshold", float, "alert below this similarity, from 0 to 1", "--threshold", 0.95),
            Argument(
                "alertOnNewSeverity",
                Literal["info", "low", "medium", "warn", "high", "error", "critical"],
                "alert on a new finding of this severity or worse",
                "--alert-on-new-severity",
            ),
            _DRY_RUN,
        ),
        {"adr": "ADR-150 + ADR-152 §3.1", "command": "drift-from-history"},
        writes=True,
    ),
)
COMMANDS = {command.name: command for command in _ROWS}
