"""The commands that only the command line has, and the table of all commands.

Each of these has a module of the same name here, with `configure(parser)` and `run(args)`, which returns the
exit status. The other commands are operations, and `cli/operation.py` runs them all.
"""

from homolog.ops import GROUPS as OPERATION_GROUPS
from homolog.ops import Row

GROUPS = {
    **OPERATION_GROUPS,
    "Other ways in": (
        Row("mcp", "Serve these commands to an agent over MCP", "--root ~/src"),
        Row(
            "metaharness",
            "Run one of ruflo's nine commands, with its flags and JSON",
            "mcp-scan --path . --fail-on high",
        ),
        Row("completion", "Print a completion script for bash, zsh or fish", "bash"),
    ),
}
COMMANDS = {row.name: row for rows in GROUPS.values() for row in rows}
