"""The table of ruflo's nine commands. One row gives both a command's flags and its tool's arguments."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from homolog.model.clock import timestamp
from homolog.model.command import Argument, accepted_by
from homolog.model.errors import HomologError, Spelling
from homolog.model.harness import Json
from homolog.model.severity import GATE_LEVELS
from homolog.ruflo.levels import NEW_SEVERITIES


class Command(NamedTuple):
    name: str
    module: str  # It has a function of the command's name, whose parameters follow the flags.
    summary: str
    arguments: tuple[Argument, ...]  # Each has ruflo's name for it in a tool, and ruflo's flag.
    heading: Mapping[str, str] = {}  # The keys that every answer starts with, a failure too.
    writes: bool = False

    def run(self, given: Mapping[str, Any], store: Any, spell: Spelling) -> tuple[Json, int]:
        """Return the command's JSON and its exit status. `spell` writes the arguments that an error names."""
        function = getattr(import_module(f"homolog.ruflo.{self.module}"), self.name.replace("-", "_"))
        keywords = {
            keyword_of(argument): given.get(argument.name, argument.default) for argument in self.arguments
        }
        try:
            answer = function(**accepted_by(function, {**keywords, "store": store}))
        except HomologError as error:
            return self.failure(error.message(spell)), 2
        alert = answer.get("alert")
        status = 1 if alert and alert["triggered"] else 0
        return {**self.heading, **answer}, status

    def failure(self, reason: str) -> Json:
        return {
            "degraded": True,
            "reason": reason,
            "error": reason,
            **self.heading,
            "generatedAt": timestamp(),
        }


def keyword_of(argument: Argument) -> str:
    """Name the parameter that takes an argument: `fail_on` for `--fail-on`."""
    return argument.flag.removeprefix("--").replace("-", "_")


def _option(name: str, flag: str, about: str, kind: type = str, default: Any = None) -> Argument:
    metavar = "VALUE" if kind is str else "N"
    return Argument(about, kind, metavar=metavar, flag=flag, name=name, default=default)


def _switch(name: str, flag: str, about: str) -> Argument:
    return _option(name, flag, about, bool, default=False)


def _level(
    name: str, flag: str, about: str, choices: tuple[str, ...], default: str | None = None
) -> Argument:
    return _option(name, flag, about, default=default)._replace(choices=choices)


def _input(name: str, flag: str, about: str, file_flag: str = "") -> tuple[Argument, Argument]:
    file = _option(f"{name}File", file_flag or flag, f"{about}, as a JSON file")
    key = _option(f"{name}Key", f"{flag}-key", f"{about}, by its key in the store; a file outranks it")
    return file._replace(reads="source"), key


_PATH = _option("path", "--path", "the folder to read", default=".")._replace(reads="source")
_DRY_RUN = _switch("dryRun", "--dry-run", "store nothing")
_AGE = "this age, such as 12h, 7d, 2w or 1m"
_WORST = ("clean", *GATE_LEVELS)

_ROWS = (
    Command(
        "similarity",
        "compare",
        "Compare two fingerprints with ADR-152's formula",
        (
            *_input("a", "--a", "the first fingerprint"),
            *_input("b", "--b", "the second fingerprint"),
            _switch("perDimension", "--per-dimension", "show all 14 dimensions"),
            _option("alertBelow", "--alert-below", "alert if the score is below this, from 0 to 1", float),
        ),
        {"adr": "ADR-152", "skill": "harness-similarity"},
    ),
    Command(
        "genome",
        "scans",
        "Describe a repository's type, roles and risk",
        (
            _PATH,
            _option("alertOnRiskAbove", "--alert-on-risk-above", "alert above this risk, from 0 to 1", float),
        ),
    ),
    Command(
        "score",
        "scans",
        "Score a harness's fit, coverage, safety and cost",
        (
            _PATH,
            _option("alertOnFitBelow", "--alert-on-fit-below", "alert below this fit, from 0 to 100", float),
        ),
    ),
    Command(
        "mcp-scan",
        "scans",
        "List the findings in a harness's servers, permissions and hooks",
        (
            _PATH,
            _level("failOn", "--fail-on", "alert from low, medium or high", GATE_LEVELS, default="high"),
        ),
    ),
    Command(
        "threat-model",
        "scans",
        "Say whether the agent can reach the shell, the network, files and secrets",
        (
            _PATH,
            _level(
                "failOn",
                "--fail-on",
                "alert from low, medium or high; clean never does",
                _WORST,
                default="high",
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
            _level("alertOnWorst", "--alert-on-worst", "alert from low, medium or high", _WORST),
        ),
        writes=True,
    ),
    Command(
        "audit-list",
        "trends",
        "List the stored audits, newest first",
        (
            _option("limit", "--limit", "how many to list", int, default=20),
            _option("since", "--since", f"only those younger than {_AGE}"),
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
            _option(
                "alertOnDistanceBelow",
                "--alert-on-distance-below",
                "alert on that too, and below this similarity, from 0 to 1",
                float,
            ),
        ),
    ),
    Command(
        "drift-from-history",
        "trends",
        "Check a folder against its last stored audit, and store it if it passes",
        (
            _PATH,
            _option("baselineSince", "--baseline-since", f"take only a baseline younger than {_AGE}"),
            *_input("baseline", "--baseline", "another baseline", "--baseline-file"),
            _option(
                "threshold", "--threshold", "alert below this similarity, from 0 to 1", float, default=0.95
            ),
            _level(
                "alertOnNewSeverity",
                "--alert-on-new-severity",
                "alert on a new finding of this severity or worse",
                NEW_SEVERITIES,
            ),
            _DRY_RUN,
        ),
        {"adr": "ADR-150 + ADR-152 §3.1", "command": "drift-from-history"},
        writes=True,
    ),
)
COMMANDS = {command.name: command for command in _ROWS}
