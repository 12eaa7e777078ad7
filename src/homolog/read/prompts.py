"""Instructions, agents, skills and commands: the readers that every host's table builds on."""

import json
import posixpath
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from unicodedata import normalize

from homolog.model.inventory import Kind, Prompt, Skipped
from homolog.read import prose
from homolog.read.file import File, Node, Source, digest
from homolog.read.hooks import read_hooks
from homolog.read.permissions import add_call_rule, split_tools
from homolog.read.settings import add_setting
from homolog.semantics.paths import is_secret_path
from homolog.syntax.frontmatter import split_frontmatter
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE, join

Fields = dict[str, Any]
# Reads a host's own keys: adds the items that they declare, and returns fields for the prompt.
Extras = Callable[[Node], Fields]

_TOOL_KEYS = ("tools", "disallowedTools", "disallowed-tools", "readonly")
_IMPORT_HOPS = 4
_DOCUMENTS = (".md", ".mdc", ".markdown", ".txt")
_LONGEST_DESCRIPTION = 1024


def add_prompt(header: Node, kind: Kind, name: str, body: str, body_line: int = 1, **fields: Any) -> None:
    """Add a prompt. Its header's keys that no reader took count as part of its text."""
    file = header.file
    # Keyboards and editors differ in how they spell an accent or a space.
    description, body = (normalize("NFKC", text) for text in (header.take("description").text, body))
    description = " ".join(description.split())
    features = prose.features(body, body_line)
    others = json.dumps({node.name: node.value for node in header.rest()}, sort_keys=True, default=str)
    text_digest = digest(f"{description}\n{others}\n{features.digest}")
    file.reading.texts[text_digest] = f"{description}\n{body}"
    if kind == "instructions":
        file.reading.guidance.append((file.scope, body))
    prompt = Prompt(
        *file.at(name, header.line or 1),
        kind,
        description=mask(description)[:_LONGEST_DESCRIPTION] or features.summary,
        digest=text_digest,
        words=features.words,
        tools_line=next((header[key].line for key in _TOOL_KEYS if header[key]), None),
        titles=features.titles,
        prohibitions=features.prohibitions,
        runs=features.runs if kind in ("skill", "command") else (),
        calls=features.calls,
    )
    file.add(prompt._replace(**fields))
    for line, tag in (*features.tokens, *prose.find_tokens(f"{description} {others}")):
        file.flaw("literal-secret", line, tag, "")


def read_markdown(file: File, kind: Kind, name: str | None = None, extras: Extras | None = None) -> None:
    """Read a prompt with frontmatter. Without `name`, it is the `name` field or else the file's."""
    front = split_frontmatter(file.text)
    basename = posixpath.basename(file.stem)
    if kind == "agent" and not front.fields and (basename.isupper() or basename.lower() == "readme"):
        file.skip("a document beside the agents, not an agent")
        return
    declared = file.root((front.fields, front.lines))
    folder = posixpath.dirname(file.relative) or posixpath.dirname(file.path)
    fallback = posixpath.basename(folder) if basename == "SKILL" else basename
    name = name or declared["name"].text.strip() or fallback or "skill"
    if front.broken:
        lost = "its tool limit is lost" if kind == "agent" else "its fields are lost"
        file.skip(f"{front.broken.reason}, so {lost}", front.broken.line, unreadable=True)
        declared = file.root(({"description": declared["description"].text}, {}))
    header = declared.within(file._replace(owner=f"{kind}:{mask(name)}"))
    header.take("name")
    fields = extras(header) if extras and not front.broken else {}
    add_prompt(header, kind, name, front.body, front.body_line, **fields)


def read_instructions(file: File, *, always: bool = True, imports: bool = False) -> None:
    """Read a plain file of instructions and, with `imports`, the documents that it names as `@path`."""
    text = _follow_imports(file, always) if imports and "@" in file.text else file.text
    if text.strip() or text == file.text:
        add_prompt(file.root(({}, {})), "instructions", file.relative, text, always=always)


def read_rule(file: File, *, always: Callable[[Node], bool]) -> None:
    """Read instructions whose frontmatter says when they apply."""
    read_markdown(file, "instructions", file.stem, lambda header: {"always": always(header)})


def read_agent(file: File, *, extras: Extras | None = None) -> None:
    read_markdown(file, "agent", extras=extras)


def read_skill(file: File) -> None:
    read_markdown(file, "skill", extras=grants)


def read_command(file: File, *, extras: Extras | None = None) -> None:
    read_markdown(file, "command", file.stem.replace("/", ":"), extras)


def not_loaded(file: File, *, reason: str) -> None:
    """List a file that lies where its host looks, in a form that it passes over."""
    file.skip(reason)
    if not posixpath.basename(file.stem).isupper():
        file.flaw("ignored-file", None, file.relative, reason)


def limit(node: Node) -> tuple[str, ...] | None:
    """Read a list of the only tools that may be used. Absent, or with `*`, it is every tool."""
    tools = tuple(sorted({mask(tool.text) for tool in split_tools(node)}))
    return None if node.value in (None, "") or "*" in tools else tools


def grants(header: Node) -> Fields:
    """Read the keys of a skill, or of a Claude Code command. `allowed-tools` approves, and limits nothing."""
    for tool in split_tools(header.take("allowed-tools")):
        add_call_rule(tool, "allow", "claude")
    read_hooks(header.take("hooks"))
    if (manual := header.take("disable-model-invocation")).flag():
        add_setting(manual, manual.name, True)
    return {"withheld": limit(header.take("disallowed-tools")) or ()}


def _follow_imports(file: File, always: bool) -> str:
    """Ask for each imported document, and return the text without the lines that only import one."""
    tree, rows, fenced = file.reading.tree, file.text.split("\n"), False
    for index, row in enumerate(rows):
        fenced ^= row.lstrip().startswith("```")
        if fenced or "@" not in row:
            continue
        for target in re.findall(r"(?<!\S)@([\w~./-]*\w)", re.sub("`[^`]*`", "", row)):
            found = None if target.startswith(("/", "~")) else tree.find(posixpath.dirname(file.path), target)
            if is_secret_path(target) and (found or "/" in target or target.startswith(".")):
                file.flaw("readable-secrets", index + 1, target, f"imports {mask(target)} into every session")
            elif found and found[1] == FILE and target.endswith(_DOCUMENTS) and file.hops < _IMPORT_HOPS:
                file.follow("", Source(found[0], partial(_read_import, always=always)))
                rows[index] = "" if row.strip() == f"@{target}" else row
            elif not found and target.endswith(_DOCUMENTS):
                reason = f"imports {mask(target)}, which is not in the tree"
                file.reading.skipped.append(Skipped(file.path, index + 1, reason, unreadable=False))
    return "\n".join(rows)


def _read_import(file: File, *, always: bool) -> None:
    name = file.path.removeprefix(join(file.scope, ""))
    read_instructions(file._replace(relative=name), always=always, imports=True)
