"""The nine commands as ruflo's `metaharness_*` tools, each answer in ruflo's envelope."""

from homolog.mcp.table import Tool
from homolog.model.errors import Keyword
from homolog.model.harness import Json
from homolog.ruflo.commands import COMMANDS, Command, keyword_of

_KEYS = {"success": "boolean", "data": "object", "degraded": "boolean", "exitCode": "integer"}


def _envelope(data: Json, status: int) -> Json:
    return {"success": status == 0, "data": data, "degraded": bool(data.get("degraded")), "exitCode": status}


def _tool(command: Command) -> Tool:
    names = {keyword_of(argument): argument.name for argument in command.arguments}

    def spell(keyword: Keyword) -> str:
        return names.get(keyword.name, keyword.name)

    return Tool(
        name=f"metaharness_{command.name.replace('-', '_')}",
        command=f"metaharness {command.name}",
        description=f"{command.summary}. exitCode is 0 for a pass, 1 for an alert and 2 for bad input.",
        arguments=command.arguments,
        keys=_KEYS,
        answer=lambda call: _envelope(*command.run(call.arguments, call.store, spell)),
        refusal=lambda error: _envelope(command.failure(error.message(spell)), 2),
        writes=command.writes,
        idempotent=not command.writes,
    )


TOOLS = tuple(map(_tool, COMMANDS.values()))
