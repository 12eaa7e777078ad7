"""The nine commands as ruflo's `metaharness_*` tools, each answer in ruflo's envelope."""

from homolog.mcp.table import Tool
from homolog.model.harness import Json
from homolog.ruflo.commands import COMMANDS, Command

_KEYS = {"success": "boolean", "data": "object", "degraded": "boolean", "exitCode": "integer"}


def _envelope(data: Json, status: int) -> Json:
    return {"success": status == 0, "data": data, "degraded": bool(data.get("degraded")), "exitCode": status}


def _tool(command: Command) -> Tool:
    return Tool(
        f"metaharness_{command.name.replace('-', '_')}",
        f"metaharness {command.name}",
        f"{command.summary}. exitCode is 0 for a pass, 1 for an alert and 2 for bad input.",
        command.arguments,
        _KEYS,
        lambda call: _envelope(*command.run(call.arguments, call.store)),
        lambda reason: _envelope(command.failure(reason), 2),
        writes=command.writes,
        idempotent=not command.writes,
    )


TOOLS = tuple(map(_tool, COMMANDS.values()))
