"""Every host's built-in tools, by what they let an agent do."""

from collections.abc import Iterable

from homolog.syntax.globs import ANY, covers, from_stars

_NAMES = {
    "read": """read grep glob lsp ls notebookread search codebase usages problems changes list read_file
        read_many_files list_directory grep_search search_file_content fs_read readfile readfiletool searchresults
        findtestfiles testfailure terminallastcommand terminalselection view""",
    "edit": """edit write multiedit notebookedit apply_patch patch delete editfiles write_file replace fs_write
        writefile writefiletool edittool createfile create new""",
    "shell": """bash powershell monitor shell exec_command execute runcommands runtasks runtests runinterminal
        run_shell_command shelltool terminal vscode/runcommand runnotebooks""",
    "fetch": "webfetch web fetch githubrepo browser web_fetch opensimplebrowser",
    "search": "websearch web_search google_web_search",
    "agent": "agent task workflow custom-agent subagent invoke_agent runsubagent spawn_agent",
    "other": """askuserquestion todowrite todoread todo todos skill slashcommand toolsearch taskcreate taskget tasklist
        taskupdate taskoutput taskstop killshell killbash bashoutput enterplanmode exitplanmode enterworktree
        exitworktree sendmessage listagents cronlist crondelete schedulewakeup pushnotification senduserfile
        waitformcpservers endconversation listmcpresourcestool readmcpresourcetool think question write_todos
        teamcreate teamdelete save_memory ask_user doom_loop""",
}
CAPABILITIES = {name: capability for capability, names in _NAMES.items() for name in names.split()}

# What gaining each one means, in the order of how much it matters.
POWERS = {
    "shell": "run shell commands",
    "edit": "change files",
    "mcp": "call MCP tools",
    "fetch": "fetch from the web",
    "agent": "start other agents",
    "search": "search the web",
    "read": "read files",
}


def capability(tool: str) -> str:
    """Name what a tool does: a key of POWERS, "other" for a harmless built-in, or "unknown"."""
    name = tool.partition("(")[0].lower()
    known = CAPABILITIES.get(name) or ("/" in name and CAPABILITIES.get(name.partition("/")[0]))
    return known or ("mcp" if name.startswith(("mcp_", "@")) or "/" in name else "unknown")


def mcp_glob(tool: str) -> str:
    """Read an MCP tool's name, in any host's spelling, as a glob over `server/tool`."""
    if tool.startswith("mcp_"):
        separator = "__" if tool.startswith("mcp__") else "_"
        server, _, name = tool.removeprefix(f"mcp{separator}").partition(separator)
    else:
        server, _, name = tool.removeprefix("@").replace(":", "/").partition("/")
    return f"{from_stars(server)}/{from_stars(name) or ANY}"


def abilities(tools: Iterable[str] | None, withheld: Iterable[str] = ()) -> set[str]:
    """Return what a tool limit leaves: capabilities, and `mcp:GLOB` or `unknown:NAME` for single tools."""
    everything = ("Bash", "Edit", "Write", "mcp__*", "WebFetch", "Agent", "WebSearch", "Read")
    taken = [from_stars(tool) for tool in withheld if "(" not in tool]
    taken += [f"{glob}__{ANY}" for glob in taken if glob.startswith("mcp__")]
    found = set()
    for tool in everything if tools is None else tools:
        if not any(covers(glob, from_stars(tool.partition("(")[0])) for glob in taken):
            kind = capability(tool)
            found.add(
                f"mcp:{mcp_glob(tool)}" if kind == "mcp" else f"unknown:{tool}" if kind == "unknown" else kind
            )
    return found | ({f"unknown:{ANY}"} if tools is None else set())
