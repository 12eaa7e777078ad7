"""OpenCode, in both dialects of its configuration. The last rule that matches wins, so order is kept."""

from functools import partial

from homolog.model.inventory import Hook
from homolog.read.file import File, Node, Source, config
from homolog.read.permissions import EFFECTS, add_rule
from homolog.read.prompts import Fields, add_prompt, read_command, read_instructions, read_markdown
from homolog.read.scripts import scripts_of
from homolog.read.servers import add_server, read_servers
from homolog.read.settings import add_setting, read_settings
from homolog.syntax.masking import mask

_AGENT_RANK = 1_000_000  # An agent's rules come after all of the project's.


def read_config(file: File) -> None:
    root = file.json()
    _read_permissions(root)
    servers = root.take("mcp")
    for entry in servers.members():
        if entry.name == "servers" and not entry["type"]:
            read_servers(entry)
        elif isinstance(entry.value, dict):
            add_server(entry)
    for entry in [member for key in ("mode", "agent", "agents") for member in root.take(key).members()]:
        header = entry.within(file._replace(owner=f"agent:{mask(entry.name)}"))
        text = header.take("prompt", "system")
        add_prompt(header, "agent", entry.name, text.text, text.line or 1, **agent(header))
    for entry in [member for key in ("command", "commands") for member in root.take(key).members()]:
        text = entry.take("template")
        add_prompt(entry, "command", entry.name, text.text, text.line or 1)
    for pattern in root["instructions"].elements():
        if pattern.text.endswith((".md", ".mdc", ".txt")):
            file.follow(file.scope, Source(pattern.text.removeprefix("./"), read_instructions))
    read_settings(root)


def read_agent(file: File) -> None:
    read_markdown(file, "agent", file.stem, agent)


def read_plugin(file: File) -> None:
    """OpenCode has no hooks to configure. It loads code, which can see and refuse every call."""
    scripts = scripts_of(file, file.path)
    file.add(Hook(*file.at("plugin", 1), type="plugin", command=file.relative, scripts=scripts))


def agent(header: Node) -> Fields:
    _read_permissions(header)
    if (off := header.take("disable", "disabled")).flag():
        add_setting(off, "disable", True)
    return {}


def _read_permissions(holder: Node) -> None:
    rules: list[tuple[Node, str, str, str]] = []  # Where, effect, tool, pattern.
    switches = holder.take("tools")
    if isinstance(switches.value, dict):
        rules += [(tool, "allow" if tool.flag() else "deny", tool.name, "*") for tool in switches.members()]
    elif switches:
        switches.complain("should map each tool to true or false")
    old = holder.take("permission")
    for tool in old.members() if isinstance(old.value, dict) else old.elements():
        name = "*" if tool is old else tool.name
        patterns = tool.members() if isinstance(tool.value, dict) else [tool]
        rules += [(node, node.text, name, "*" if node is tool else node.name) for node in patterns]
    for rule in holder.take("permissions").elements():
        rules.append((rule, rule["effect"].text, rule["action"].text, rule["resource"].text or "*"))

    for rank, (node, effect, tool_name, pattern) in enumerate(rules, _AGENT_RANK if holder.file.owner else 1):
        if effect in EFFECTS:
            add_rule(
                node, EFFECTS[effect], "opencode", tool_name, None if pattern == "*" else pattern, rank=rank
            )
        else:
            node.complain("should be allow, ask or deny")


SOURCES = (
    *(Source(f".opencode/{folder}/**/*.md", read_agent) for folder in ("agent", "agents", "mode", "modes")),
    *(Source(f".opencode/{folder}/**/*.md", read_command) for folder in ("command", "commands")),
    *(
        Source(f".opencode/{folder}/**/SKILL.md", partial(read_markdown, kind="skill"))
        for folder in ("skill", "skills")
    ),
    *(
        config(f"{folder}opencode.{ending}", read_config)
        for folder in ("", ".opencode/")
        for ending in ("json", "jsonc")
    ),
    *(
        config(f".opencode/{folder}/*.{ending}", read_plugin)
        for folder in ("plugin", "plugins", "tool", "tools")
        for ending in ("js", "ts")
    ),
)
