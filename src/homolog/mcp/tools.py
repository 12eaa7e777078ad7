"""homolog's tools: one row for each read-only command, and one for `index`.

A row's arguments are the keywords of the library function of the same name. None of them is the store.
"""

from inspect import signature
from typing import Any, Literal

import homolog
from homolog.mcp.shorten import without_wording
from homolog.mcp.table import Argument, Call, Tool
from homolog.model.harness import Json

_SOURCE = "a folder, folder@REV or JSON file under the root, or store:NAME"


def _tool(name: str, about: str, *arguments: Argument, keys: dict[str, str], **traits: Any) -> Tool:
    def answer(call: Call) -> Json:
        operation = getattr(homolog, name)
        # `permit` is shown the plugins that a marketplace lists, which must be under the root too.
        context = {"store": call.store, "permit": call.root.check}
        taken = signature(operation).parameters
        result = operation(**call.arguments, **{key: context[key] for key in context if key in taken})
        return dict(without_wording(result).to_json())

    return Tool(name, name, about, arguments, keys, answer, **traits)


def _source(name: str, about: str, default: Any = ..., flag: str = "") -> Argument:
    return Argument(name, str, f"{about}: {_SOURCE}", flag, default, "source")


def _sources(about: str, default: Any = None) -> Argument:
    kinds = "folders, folder@REV, audits, marketplace.json or JSON Lines files, under the root"
    return Argument("sources", list[str], f"{kinds}; {about}", "", default, "source")


def _option(name: str, kind: Any, about: str, default: Any = None) -> Argument:
    return Argument(name, kind, about, f"--{name.replace('_', '-')}", default)


def _fail_on(what: str, note: str = "") -> Argument:
    about = f"`passed` is false on {what} of this severity or worse{note}"
    return _option("fail_on", Literal["low", "medium", "high"], about)


_WEIGHTS = _option("weights", str, 'for cosine, categorical and jaccard; default: "0.6,0.25,0.15"')

TOOLS = (
    _tool(
        "similarity",
        "Compare two harnesses. `content.relation` says whether one was copied from the other. `overall` and "
        "`verdict` say only whether they have the same shape, which unrelated harnesses can.",
        _source("a", "the first harness"),
        _source("b", "the second harness"),
        _WEIGHTS,
        _option("alert_below", float, "set `alert.triggered` if `overall` is below this, from 0 to 1"),
        keys={
            "overall": "number",
            "verdict": "string",
            "components": "object",
            "perDimension": "object",
            "content": "object null",
            "degraded": "boolean",
            "warnings": "array",
        },
    ),
    _tool(
        "audit",
        "Show what one harness is made of, what it lets the agent do, its scores with their evidence, and "
        "its findings, the worst first, each with a file, a line and a remedy.",
        _source("source", "the harness", "."),
        _fail_on("a finding"),
        _option("alert_on_fit_below", float, "`passed` is false below this harnessFit, from 0 to 100"),
        _option("alert_on_risk_above", float, "`passed` is false above this risk_score, from 0 to 1"),
        keys={
            "genome": "object",
            "score": "object",
            "findings": "array",
            "worst": "string null",
            "inventory": "object null",
            "skipped": "array",
            "passed": "boolean",
        },
    ),
    _tool(
        "drift",
        "Say what the agent can now do that it could not before, the most severe change first. With no "
        "arguments, compare the working tree with its merge base with the default branch.",
        _source("base", "the baseline, by default the merge base of `current`", None),
        _source("current", "the harness to judge, by default the working tree", None)._replace(
            reads="repository"
        ),
        _fail_on("a change", "; default: the baseline's .homolog.toml, else medium"),
        _option("threshold", float, "`passed` is also false below this similarity, from 0 to 1"),
        _option("accept", list[str], "the ids of changes that the user has accepted, for this call only"),
        keys={"passed": "boolean", "changes": "array", "similarity": "object", "skipped": "array"},
    ),
    _tool(
        "history",
        "Show how a harness moved, commit by commit from the oldest, and which commits widened it.",
        Argument("path", str, "a folder or folder@REV under the root", "", ".", "repository"),
        _option("limit", int, "how many of the latest commits", 50),
        keys={"revisions": "array"},
        uses_store=False,
    ),
    _tool(
        "index",
        "Add harnesses to the store, for search, recommend, fleet and graph. It deletes nothing, and skips "
        "what has not changed. A source that cannot be read is listed in `failed`, and the rest go on.",
        _sources("or ruflo's memory.db or its export", ...),
        keys={"added": "integer", "updated": "integer", "unchanged": "integer", "failed": "array"},
        writes=True,
    ),
    _tool(
        "search",
        "Find the stored harnesses nearest to one harness, or to a description, and say why each is near.",
        _source("source", "the harness to search by", None),
        _option("text", str, "a description to search by instead"),
        _option("top", int, "how many results", 10),
        _option(
            "by", Literal["genome", "content"], "by shape, or by what it says, the default if it has text"
        ),
        _WEIGHTS,
        keys={"results": "array", "warnings": "array"},
    ),
    _tool(
        "list",
        "List the stored harnesses, each with its records. A name or key then serves as store:NAME.",
        Argument("name", str, "only the harness with this name or key"),
        _option("limit", int, "only the first so many"),
        keys={"total": "integer", "harnesses": "array"},
    ),
    _tool(
        "fleet",
        "Group many harnesses into families by the content that they share, and say where each member has "
        "left its family's core or a template. Members that allow more come first.",
        _sources("default: everything in the store"),
        _source("template", "compare every member with this", None, "--template"),
        _fail_on("a widening"),
        keys={"families": "array", "members": "array", "passed": "boolean"},
    ),
    _tool(
        "recommend",
        "Suggest the stored harnesses that suit a repository, a description or both, each with a confidence, "
        "and the least change that would adopt the best.",
        _source("source", "the repository, with or without a harness", None),
        _option("text", str, "what the harness should do"),
        _option("top", int, "how many candidates", 5),
        keys={"candidates": "array"},
    ),
    _tool(
        "graph",
        "Group agents, skills and commands into capabilities by what they say they do. It shows who provides "
        "each, duplicates under different names, and what only one harness has.",
        _sources("default: everything in the store"),
        _option("text", str, "keep only the capabilities that speak of these words"),
        keys={"capabilities": "array", "nodes": "array", "edges": "array"},
    ),
    _tool(
        "compat",
        "Check a plugin against a harness before installing it: what it needs and would not find, what the "
        "policy denies it, which names clash, and what the agent would gain.",
        _source("plugin", "the plugin"),
        _source("harness", "where it would be installed"),
        keys={
            "compatible": "boolean",
            "missingTools": "array",
            "policyConflicts": "array",
            "nameClashes": "array",
            "gains": "array",
        },
    ),
)
