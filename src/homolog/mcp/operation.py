"""Running an operation as a tool. It is apart from the table, so that the worker imports only what is called."""

from homolog.mcp.shorten import answer_of
from homolog.mcp.table import Call
from homolog.model.command import accepted_by
from homolog.model.harness import Json
from homolog.ops import OPERATIONS, command_of


def run(name: str, call: Call) -> Json:
    operation = command_of(OPERATIONS[name]).operation
    # `permit` is shown the plugins that a marketplace lists, which must be under the root too.
    supplied = accepted_by(operation, {"store": call.store, "permit": call.root.check})
    return answer_of(operation(**call.arguments, **supplied))
