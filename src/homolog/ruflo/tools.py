"""The nine commands as ruflo's `metaharness_*` tools, each answer in ruflo's envelope."""

from functools import partial

from homolog.mcp.table import Call, Tool
from homolog.model.errors import HomologError, Keyword
from homolog.model.harness import Json
from homolog.ruflo.commands import COMMANDS, Command, keyword_of

_KEYS = {"success": "boolean", "data": "object", "degraded": "boolean", "exitCode": "integer"}


def _envelope(data: Json, status: int) -> Json:
    return {"success": status == 0, "data": data, "degraded": bool(data.get("degraded")), "exitCode": status}


def _tool_name(command: Command, keyword: Keyword) -> str:
    """Spell an argument that an error names as ruflo's tool does: `failOn`."""
    names = {keyword_of(argument): argument.name for argument in command.arguments}
    return names.get(keyword.name, keyword.name)


def _answer(command: Command, call: Call) -> Json:
    return _envelope(*command.run(call.arguments, call.store, partial(_tool_name, command)))


def _refusal(command: Command, error: HomologError) -> Json:
    return _envelope(command.failure(str(error)), 2)


def _tool(command: Command) -> Tool:
    return Tool(
        name=f"metaharness_{command.name.replace('-', '_')}",
        command=f"metaharness {command.name}",
        description=f"{command.summary}. exitCode is 0 for a pass, 1 for an alert and 2 for bad input.",
        arguments=command.arguments,
        keys=_KEYS,
        answer=partial(_answer, command),
        refusal=partial(_refusal, command),
        writes=command.writes,
        idempotent=not command.writes,
    )


TOOLS = tuple(map(_tool, COMMANDS.values()))
