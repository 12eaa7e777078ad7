"""OpenAI Codex."""

import math
from functools import partial
from itertools import product

from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.inventory import Effect, Server
from homolog.read.file import File, Node, Source, config
from homolog.read.hooks import read_hooks, read_hooks_file
from homolog.read.permissions import add_rule
from homolog.read.prompts import add_prompt, read_command, read_instructions, read_skill
from homolog.read.servers import read_servers
from homolog.read.settings import read_settings
from homolog.syntax.frontmatter import parse_yaml
from homolog.syntax.masking import mask

_DECISIONS: dict[str, Effect] = {"allow": "allow", "prompt": "ask", "forbidden": "deny"}
_MOST_ALTERNATIVES = 1000


def read_config(file: File) -> None:
    root = file.toml()
    if text := root.take("developer_instructions"):
        add_prompt(text.holding({}), "instructions", text.name, text.text, text.line or 1, always=True)
    for name in [root["model_instructions_file"], *root["project_doc_fallback_filenames"].elements()]:
        folders = (file.scope, f"{file.scope}/.codex")
        for found in filter(
            None, (file.reading.tree.find("", f"{folder}/{name.text}") for folder in folders if name)
        ):
            file.follow("", Source(found[0], read_instructions))
    _read_keys(root)


def read_agent(file: File) -> None:
    root = file.toml()
    missing = [key for key in ("name", "description", "developer_instructions") if not root[key]]
    name = root.take("name").text or file.stem
    root = root.within(file._replace(owner=f"agent:{mask(name)}"))
    if missing:
        file.flaw(
            "unloadable-file", 1, root.file.owner, f"has no {' or '.join(missing)}, which Codex requires"
        )
    text = root.take("developer_instructions")
    add_prompt(root, "agent", name, text.text, text.line or 1)
    _read_keys(root)


def read_skill_needs(file: File) -> None:
    """A skill can name servers, which Codex offers to install."""
    root = file.root(parse_yaml(file.text)) if "dependencies" in file.text else file.root(({}, {}))
    for tool in root["dependencies"]["tools"].elements():
        if tool["url"]:
            file.add(Server(*file.at(tool["value"].text, tool.line), url=mask(tool["url"].text)))


def read_rules(file: File) -> None:
    """Read Starlark whose arguments are literals. What is computed cannot be known without running it."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(file.text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UnreadableFileError("is not valid Starlark", getattr(error, "lineno", None)) from None
    for statement in statements:
        match statement:
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("host_executable"))):
                continue
            case ast.Expr(ast.Call(ast.Name("prefix_rule"), positional, keywords)):
                given = dict(zip(("pattern", "decision"), positional, strict=False))
                given |= {str(keyword.arg): keyword.value for keyword in keywords}
                try:
                    values = {key: ast.literal_eval(value) for key, value in given.items()}
                    _add_prefix_rule(
                        file, statement.lineno, values["pattern"], values.get("decision", "allow")
                    )
                    continue
                except (ValueError, TypeError, KeyError, RecursionError):
                    pass
        file.skip("has a statement that is not a prefix_rule of literals", statement.lineno, unreadable=True)


def _add_prefix_rule(file: File, line: int, pattern: list[str | list[str]], decision: str) -> None:
    if not isinstance(pattern, list) or not pattern:
        raise TypeError(pattern)
    choices = [position if isinstance(position, list) else [position] for position in pattern]
    if math.prod(map(len, choices)) > _MOST_ALTERNATIVES:
        raise LimitError(f"a rule has more than the limit of {_MOST_ALTERNATIVES:,} alternatives")
    node = file.root(({"rule": pattern}, {("rule",): line}))["rule"]
    for words in product(*choices):
        add_rule(node, _DECISIONS[decision], "prefix", "shell", " ".join(words))


def _read_keys(root: Node) -> None:
    read_servers(root.take("mcp_servers"))
    read_hooks(root.take("hooks"))
    read_settings(root)


SOURCES = (
    Source("AGENTS.override.md", read_instructions),
    Source(".codex/agents/*.toml", read_agent),
    Source(".codex/skills/*/SKILL.md", read_skill),
    Source(".codex/prompts/*.md", read_command),  # Loaded when CODEX_HOME points here, as kits arrange.
    config(".codex/config.toml", read_config),
    config(".codex/environments/*.toml", lambda file: read_settings(file.toml())),
    config(".agents/skills/*/agents/openai.yaml", read_skill_needs),
    config(".codex/rules/*.rules", read_rules),
    config(".codex/hooks.json", partial(read_hooks_file, comments=False)),
)
