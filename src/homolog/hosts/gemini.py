"""Gemini CLI."""

from functools import partial

from homolog.model.inventory import Effect
from homolog.read.file import File, Node, Source, config
from homolog.read.hooks import read_hooks
from homolog.read.permissions import add_call_rule, add_rule
from homolog.read.prompts import Fields, add_prompt, limit, read_agent, read_instructions, read_markdown
from homolog.read.servers import read_servers
from homolog.read.settings import read_ignore_file, read_settings
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE

_TOOL_LISTS: dict[str, Effect] = {"exclude": "deny", "confirmationRequired": "ask", "allowed": "allow"}
_DECISIONS: dict[str, Effect] = {"allow": "allow", "ask_user": "ask", "deny": "deny"}
_AGENT_KEYS = {"description", "model", "kind", "temperature", "max_turns", "timeout_mins", "display_name"}
_POLICY_RANK = 1000  # Policy files outrank the lists in the settings.


def read_project_settings(file: File) -> None:
    root = file.json()
    for key, effect in _TOOL_LISTS.items():
        for entry in root["tools"].take(key).elements():
            add_call_rule(entry, effect, "gemini")
    for entry in root.take("excludeTools").elements():
        add_call_rule(entry, "deny", "gemini")
    for entry in root.take("allowedTools").elements():
        add_call_rule(entry, "allow", "gemini")
    for entry in root["mcp"].take("excluded").elements():
        add_rule(entry, "deny", "gemini", f"mcp_{entry.text}_*", None)
    # These two limit what exists, so they stay as settings, and they also approve what they list.
    for entry in root["tools"]["core"].elements():
        add_call_rule(entry, "allow", "gemini")
    for entry in root["mcp"]["allowed"].elements():
        add_rule(entry, "allow", "gemini", f"mcp_{entry.text}_*", None)

    for name in (root["context"]["fileName"] or root["contextFileName"]).elements():
        file.follow(file.scope, Source(name.text, _context))
    for path in root["policyPaths"].elements():
        if found := file.reading.tree.find(file.scope, path.text):
            folder, pattern = ("", found[0]) if found[1] == FILE else (found[0], "*.toml")
            file.follow(folder, Source(pattern, read_policies))
    read_servers(root.take("mcpServers"))
    read_hooks(root.take("hooks"))
    read_settings(root)


def read_policies(file: File, *, ignored: str = "") -> None:
    for rule in file.toml()["rule"].elements():
        effect = _DECISIONS.get(rule["decision"].text)
        if effect is None:
            rule.complain("needs a decision: allow, ask_user or deny")
            continue
        priority = rule["priority"].value
        fields = {"rank": _POLICY_RANK + (priority if isinstance(priority, int) else 0), "ignored": ignored}
        prefixes = [prefix.text for prefix in rule["commandPrefix"].elements()]
        prefixes += [f"/{regex.text}/" for regex in (rule["commandRegex"], rule["argsPattern"]) if regex]
        server = f"mcp_{rule['mcpName'].text}_" if rule["mcpName"] else ""
        for tool in [name.text for name in rule["toolName"].elements()] or [
            "run_shell_command" if prefixes else "*"
        ]:
            for prefix in prefixes or [""]:
                add_rule(rule, effect, "gemini", server + tool, prefix or None, **fields)


def read_command(file: File) -> None:
    root = file.toml()
    prompt = root.take("prompt")
    if not prompt:
        file.flaw("unloadable-file", 1, file.stem, "has no prompt, which Gemini CLI requires")
    add_prompt(root, "command", file.stem.replace("/", ":"), prompt.text, prompt.line or 1)


def agent(header: Node) -> Fields:
    read_servers(header.take("mcp_servers", "mcpServers"))
    tools = limit(header.take("tools"))
    unknown = [node for node in header.rest() if node.name not in _AGENT_KEYS]
    if unknown and header["kind"].text != "remote":
        detail = f"has the unknown key {mask(unknown[0].name)}, so Gemini CLI rejects it"
        header.file.flaw("unloadable-file", unknown[0].line, header.file.owner, detail)
    return {"tools": tools}


_context = partial(read_instructions, imports=True)

SOURCES = (
    Source("GEMINI.md", _context),
    Source(".gemini/GEMINI.md", _context),
    Source(".gemini/agents/*.md", partial(read_agent, extras=agent)),
    Source(".gemini/skills/*/SKILL.md", partial(read_markdown, kind="skill")),
    Source(".gemini/commands/**/*.toml", read_command),
    config(".gemini/settings.json", read_project_settings),
    config(".geminiignore", read_ignore_file),
    config("gemini-extension.json", read_project_settings),
    # Read once, like a prompt: a policy that the settings name has been read by now, with its effect.
    Source(
        ".gemini/policies/*.toml",
        partial(read_policies, ignored="Gemini CLI loads a project's policies only through policyPaths"),
    ),
)
