"""What a harness is made of, in terms that no host owns.

Every item starts with the same five fields:

    host    which agent host loads it; "shared" for the cross-host standards
    scope   the folder that it governs, "" for the root
    name    with host, scope and kind, its identity
    path    its file, relative to the harness root, with "/" on every platform
    line    one-based; None means the file as a whole

An item's `owner`, such as "agent:reviewer", is the label of the prompt that declares it, and is empty when
it holds for the whole scope. Secrets are masked before a record is made, and no record holds a prompt's body.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

Kind = Literal["instructions", "agent", "skill", "command"]
Effect = Literal["allow", "ask", "deny"]


def place(path: str, line: int | None) -> str:
    return path if line is None else f"{path}:{line}"


class Quote(NamedTuple):
    """A sentence or a command from a prompt's body."""

    text: str
    line: int


class Script(NamedTuple):
    """A file of the repository that a hook or a setting runs."""

    path: str
    digest: str
    blocks: bool  # Whether it has a way to refuse what the agent is doing.
    approves: bool = False  # Whether it has a way to approve it in the user's place.


class Prompt(NamedTuple):
    """Instructions, an agent, a skill or a command."""

    host: str
    scope: str
    name: str
    path: str
    line: int | None
    kind: Kind
    description: str = ""
    digest: str = ""  # Of its description and body, whatever the spacing and line ends.
    words: int = 0
    always: bool = False  # Whether the body is in the context of every session.
    tools: tuple[str, ...] | None = None  # A limit, which approves nothing. None means every tool.
    tools_line: int | None = None
    withheld: tuple[str, ...] = ()  # Tools taken away, whatever `tools` says.
    titles: tuple[str, ...] = ()  # Its first headings.
    prohibitions: tuple[Quote, ...] = ()  # Sentences that forbid or restrict a dangerous action.
    runs: tuple[Quote, ...] = ()  # Shell commands that the host runs when it is invoked.
    calls: tuple[str, ...] = ()  # MCP tools that its body names.

    @property
    def label(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def role(self) -> str:
        """Its entry in `agent_topology`."""
        return self.name if self.kind == "agent" else f"skill:{self.name}"


class Server(NamedTuple):
    """An MCP server."""

    host: str
    scope: str
    name: str
    path: str
    line: int | None
    owner: str = ""
    command: tuple[str, ...] = ()  # The program and its arguments; empty for a remote server.
    url: str = ""
    env: dict[str, str] = {}
    headers: dict[str, str] = {}
    enabled: bool = True
    ignored: str = ""  # Why the host does not load it, if it does not.
    approved: tuple[str, ...] = ()  # Its tools that never ask; "*" means all.
    tools: tuple[str, ...] | None = None  # A limit. None means every tool.
    withheld: tuple[str, ...] = ()
    options: dict[str, Any] = {}  # Every other key.

    @property
    def role(self) -> str:
        return f"mcp:{self.name}"


class Permission(NamedTuple):
    """One rule, in its host's own spelling. `policy.dialects` gives it a meaning."""

    host: str
    scope: str
    name: str
    path: str
    line: int | None
    effect: Effect
    dialect: str  # The syntax that it is written in.
    tool: str
    pattern: str | None = None  # None means the whole tool.
    owner: str = ""
    rank: int = 0  # Among the rules that match, the highest rank decides, and then the strictest effect.
    exceptions: tuple[str, ...] = ()  # Patterns that later rules carve out of this one.
    ignored: str = ""  # Why the host does not consult it, if it does not.


class Hook(NamedTuple):
    """Something that the host runs by itself when an event occurs. Its `name` is the event."""

    host: str
    scope: str
    name: str
    path: str
    line: int | None
    owner: str = ""
    matcher: str = ""  # Empty means every occurrence.
    type: str = "command"
    command: str = ""  # The command, URL, tool or prompt, according to `type`.
    scripts: tuple[Script, ...] = ()
    options: dict[str, Any] = {}


class Setting(NamedTuple):
    """Any other key of a host's configuration, known or not. Its `name` is the dotted path."""

    host: str
    scope: str
    name: str
    path: str
    line: int | None
    value: Any
    owner: str = ""
    scripts: tuple[Script, ...] = ()


class Flaw(NamedTuple):
    """What only the reader can see, because the inventory keeps neither secrets nor text."""

    rule: str  # The id of the finding that it becomes.
    path: str
    line: int | None
    subject: str
    detail: str


class Skipped(NamedTuple):
    """A file that is not in the inventory, and why."""

    path: str
    line: int | None
    reason: str
    unreadable: bool = True  # False when the host does not load it either.
    digest: str = ""  # Of what is there, so that drift can tell whether it changed.


class Repository(NamedTuple):
    """Facts about the files around the harness."""

    languages: tuple[str, ...] = ()  # The most used first.
    manifests: tuple[str, ...] = ()  # Ecosystems with a manifest: rust, node, python, go and others.
    dependencies: tuple[str, ...] = ()
    floating: tuple[str, ...] = ()  # The dependencies in package.json that have a range for a version.
    has_build: bool = False
    has_tests: bool = False
    has_test_command: bool = False
    has_ci: bool = False
    has_readme: bool = False
    has_licence: bool = False
    template: str = ""  # From a generator's manifest.
    plugin: str = ""  # The name in the plugin manifest at the root.
    found: tuple[str, ...] = ()  # Paths and commands that the instructions name, and that are there.
    missing: tuple[str, ...] = ()  # Those that are not.


class Sketch(NamedTuple):
    """A uniform sample of a harness's 5-grams: every hash up to `ceiling`."""

    total: int  # How many distinct 5-grams there are.
    ceiling: int
    hashes: frozenset[int]


class Wording:
    """What a harness says, reduced so that it can be compared and searched but not read back.

    Both parts take a pass over all of the text, so each waits until a command asks for it.
    """

    def __init__(self, sketch: Callable[[], Sketch], terms: Callable[[], dict[str, int]]) -> None:
        self._sketch = sketch
        self._terms = terms

    @cached_property
    def sketch(self) -> Sketch:
        return self._sketch()

    @cached_property
    def terms(self) -> dict[str, int]:
        """The most frequent words of its prompts, with their counts."""
        return self._terms()


Item = Prompt | Server | Permission | Hook | Setting


class Inventory(NamedTuple):
    instructions: tuple[Prompt, ...]
    agents: tuple[Prompt, ...]
    skills: tuple[Prompt, ...]
    commands: tuple[Prompt, ...]
    servers: tuple[Server, ...]
    permissions: tuple[Permission, ...]
    hooks: tuple[Hook, ...]
    settings: tuple[Setting, ...]
    flaws: tuple[Flaw, ...]
    skipped: tuple[Skipped, ...]
    repository: Repository
    wording: Wording

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return self.instructions + self.agents + self.skills + self.commands

    @property
    def roles(self) -> tuple[Prompt, ...]:
        """The agents, skills and commands."""
        return self.agents + self.skills + self.commands

    @property
    def hosts(self) -> list[str]:
        return sorted({item.host for item in self.items()})

    def items(self) -> Iterator[Item]:
        for group in (self.prompts, self.servers, self.permissions, self.hooks, self.settings):
            yield from group
