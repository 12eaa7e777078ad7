"""The table of commands.

Each has a module of the same name here, with `EXAMPLE`, `configure(parser)` and `run(args)`, which returns
the exit status. Only the module of the command that was asked for is imported.
"""

# Group, then command: its summary.
GROUPS = {
    "One or two harnesses": {
        "similarity": "Say how alike two harnesses are, and why",
    },
}
COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}
