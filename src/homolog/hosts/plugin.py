"""Plugins, whose components lie at their root or where a manifest says, and the marketplaces that list them."""

import posixpath
from functools import partial

from homolog.hosts.claude import tool_limits
from homolog.read.file import File, Node, Reader, Source, config
from homolog.read.hooks import read_hooks, read_hooks_file
from homolog.read.prompts import grants, read_agent, read_command, read_skill
from homolog.read.servers import read_servers, read_servers_file
from homolog.read.settings import add_setting, read_settings
from homolog.syntax.frontmatter import split_frontmatter
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE, FOLDER, Entries

MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json")
MARKETPLACE = ".claude-plugin/marketplace.json"

_PROJECT_SIGNS = {".claude", "AGENTS.md", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "src"}

_agent = partial(read_agent, extras=tool_limits)
_command = partial(read_command, extras=grants)
_hooks = partial(read_hooks_file, comments=False)
_servers = partial(read_servers_file, comments=False)


def read_manifest(file: File) -> None:
    read_components(file.json(comments=False))


def read_components(manifest: Node) -> None:
    """Ask for a plugin's files, given its manifest or its entry in a marketplace."""
    file = manifest.file
    if not file.scope and manifest["name"]:
        file.reading.facts.setdefault("plugin", mask(manifest["name"].text))
    for key, pattern, read in (("agents", "**/*.md", _agent), ("commands", "**/*.md", _command)):
        if manifest[key]:
            _follow_paths(manifest[key], Source(pattern, read))
        else:
            file.follow(file.scope, Source(f"{key}/{pattern}", read))
    _follow_paths(manifest["skills"], Source("**/SKILL.md", read_skill))
    for key, inline, read_file in (("hooks", _inline_hooks, _hooks), ("mcpServers", read_servers, _servers)):
        for entry in manifest[key].elements():
            if isinstance(entry.value, dict):
                inline(entry)
            else:
                _follow_paths(entry, config("*.json", read_file))
    if isinstance(manifest["lspServers"].value, dict):
        read_settings(manifest["lspServers"], "lspServers.")
    programs = file.reading.tree.find(file.scope, "bin")
    if programs and programs[1] == FOLDER and (names := sorted(file.reading.tree.entries(programs[0]))):
        add_setting(manifest, "bin", names)  # The host puts them on the agent's PATH.
    for source in (*_UNMISTAKABLE, *_BY_MANIFEST):
        file.follow(file.scope, source)


def read_marketplace(file: File) -> None:
    """Read the plugins that lie in this tree. Of those that lie elsewhere, only the address is kept."""
    root = file.json(comments=False)
    for entry in root["plugins"].elements():
        if not isinstance(entry["source"].value, str):
            add_setting(entry["source"], f"marketplace.{entry['name'].text}", entry["source"].value)
            continue
        found = file.reading.tree.find(file.scope, plugin_folder(root.value, entry["source"].text))
        if found and found[1] != FILE:
            read_components(entry.within(file._replace(scope=found[0])))


def plugin_folder(marketplace: dict[str, object], source: str) -> str:
    metadata = marketplace.get("metadata")
    base = metadata.get("pluginRoot") if isinstance(metadata, dict) and not source.startswith(".") else None
    return f"{base}/{source}" if base else source


def without_manifest(root: Entries) -> tuple[Source, ...]:
    """A plugin needs no manifest. But in a project, `agents/` and `commands/` may as well hold documents."""
    wrap = _if_described if _PROJECT_SIGNS & root.keys() else lambda read: read
    return (
        Source("agents/**/*.md", wrap(_agent)),
        Source("commands/**/*.md", wrap(_command)),
        *_UNMISTAKABLE,
    )


def _if_described(read: Reader) -> Reader:
    return lambda file: read(file) if "description" in split_frontmatter(file.text).fields else None


def _inline_hooks(entry: Node) -> None:
    read_hooks(entry["hooks"] or entry)


def _follow_paths(paths: Node, source: Source) -> None:
    file = paths.file
    for entry in paths.members() if isinstance(paths.value, dict) else paths.elements():
        path = (entry["source"] or entry).text.removeprefix("${CLAUDE_PLUGIN_ROOT}")
        found = file.reading.tree.find(file.scope, path)
        if found is None:
            file.flaw(
                "missing-reference", entry.line, path, f"names {mask(path)}, which is not in the plugin"
            )
        elif found[1] != FILE:
            file.follow(found[0], source)
        else:
            folder, name = posixpath.split(found[0])
            file.follow(folder, source._replace(pattern=name))


def _read_root_skill(file: File) -> None:
    """With no name of its own it takes the plugin's, because the root folder's name is no evidence."""
    read_skill(
        file if file.scope else file._replace(relative=f"{file.reading.facts.get('plugin', '')}/SKILL.md")
    )


def _read_portable_manifest(file: File) -> None:
    if "agent-plugins.org" in file.text:
        read_manifest(file)


def _read_monitors(file: File) -> None:
    for monitor in file._replace(text=f'{{"monitors": {file.text}}}').json()["monitors"].elements():
        add_setting(monitor["command"], f"monitors.{monitor['name'].text}.command", monitor["command"].value)


_UNMISTAKABLE = (
    Source("skills/**/SKILL.md", read_skill),
    Source("SKILL.md", _read_root_skill),
    config("hooks/hooks.json", _hooks),
)
_BY_MANIFEST = (
    config("mcp.json", _servers),
    config(".lsp.json", lambda file: read_settings(file.json(), "lspServers.")),
    config("monitors/monitors.json", _read_monitors),
    config("settings.json", lambda file: read_settings(file.json())),
)

SOURCES = (
    *(config(path, read_manifest) for path in MANIFESTS),
    config("plugin.json", _read_portable_manifest),
    config(MARKETPLACE, read_marketplace),
)
