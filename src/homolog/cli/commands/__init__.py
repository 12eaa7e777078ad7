"""The table of commands.

Each has a module of the same name here, with `EXAMPLE`, `configure(parser)` and `run(args)`, which returns
the exit status. Only the module of the command that was asked for is imported.
"""

# Group, then command: its summary.
GROUPS = {
    "One or two harnesses": {
        "similarity": "Say how alike two harnesses are, and why",
        "audit": "Show what a harness is made of and what it lets the agent do",
    },
    "Change over time": {
        "drift": "Say what a change let the agent do, and fail if it matters",
        "history": "Show how a harness moved, commit by commit",
    },
    "Many harnesses": {
        "index": "Add harnesses to the store",
        "search": "Find the stored harnesses nearest to one, or to a description",
        "list": "List the stored harnesses",
        "remove": "Delete harnesses from the store",
        "export": "Write the store as JSON Lines that `index` reads back",
    },
    "Questions across harnesses": {
        "fleet": "Find the families among many harnesses, and who has left the template",
        "recommend": "Suggest the stored harnesses that suit a repository or a description",
        "graph": "Group agents, skills and commands into capabilities",
        "compat": "Check whether a plugin fits a harness, before installing it",
    },
    "Other ways in": {
        "mcp": "Serve these commands to an agent over MCP",
        "metaharness": "Run one of ruflo's nine commands, with its flags and JSON",
        "completion": "Print a completion script for bash, zsh or fish",
    },
}
COMMANDS = {name: summary for commands in GROUPS.values() for name, summary in commands.items()}
