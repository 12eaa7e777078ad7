"""What can these harnesses do, who provides each capability, and what is there twice?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

from homolog.fleets.purpose import Purpose, Statement, purposes
from homolog.hosts.tools import capability
from homolog.model.brief import brief
from homolog.model.command import Argument, Command, Tool
from homolog.model.errors import Keyword, SourceError, UsageError
from homolog.model.harness import Json
from homolog.model.inventory import Inventory
from homolog.model.items import Prompt
from homolog.semantics.tools import as_tool, mcp_glob
from homolog.sources.intake import Failure, Permit, unread
from homolog.sources.population import Sources, population
from homolog.store.database import StoreLike
from homolog.syntax.globs import literal
from homolog.text.terms import stem, words

_LONGEST_SUMMARY = 240


class GraphMember(NamedTuple):
    """An agent, skill or command of one harness. The same one written for several hosts counts once."""

    harness: str
    kind: str
    name: str
    path: str
    digest: str
    servers: tuple[str, ...]  # Those whose tools it names.
    id: str = ""

    def to_json(self) -> Json:
        return {"id": self.id, "kind": self.kind, "name": self.name, "harness": self.harness}


class Provider(NamedTuple):
    name: str
    source: str
    servers: tuple[str, ...]  # Those that it declares.


class Capability(NamedTuple):
    id: str
    label: str
    summary: str  # How the description of its most typical member starts.
    terms: list[str]
    members: list[GraphMember]  # The most typical first.

    @property
    def harnesses(self) -> list[str]:
        return sorted({member.harness for member in self.members})

    @property
    def servers(self) -> list[str]:
        return sorted({server for member in self.members for server in member.servers})

    def to_json(self) -> Json:
        members = [member.to_json() for member in self.members]
        return {**self._asdict(), "members": members, "harnesses": self.harnesses, "servers": self.servers}


class Duplicate(NamedTuple):
    """Members that say the same under different names."""

    capability: str | None  # Its id.
    identical: bool  # Whether their bodies are the same too, word for word.
    members: list[GraphMember]

    @property
    def names(self) -> list[str]:
        return sorted({member.name for member in self.members})

    def to_json(self) -> Json:
        return {**self._asdict(), "names": self.names, "members": [m.to_json() for m in self.members]}


class Graph(NamedTuple):
    harnesses: list[Provider]
    capabilities: list[Capability]  # The most widely provided first.
    duplicates: list[Duplicate]
    undescribed: list[GraphMember]  # They do not say what they do, so they are in no capability.
    text: str | None  # The words that it was narrowed to.
    failed: list[Failure]
    warnings: list[str]

    @property
    def degraded(self) -> bool:
        return bool(unread(self.failed))

    @property
    def members(self) -> list[GraphMember]:
        return [member for found in self.capabilities for member in found.members] + self.undescribed

    @property
    def unique(self) -> dict[str, list[Capability]]:
        """For each harness, the capabilities that no other has."""
        alone = defaultdict(list)
        for found in self.capabilities:
            if len(providers := found.harnesses) == 1:
                alone[providers[0]].append(found)
        return dict(sorted(alone.items()))

    def nodes(self) -> Iterator[Json]:
        for name, source, _ in self.harnesses:
            yield {"id": f"harness:{name}", "kind": "harness", "label": name, "source": source}
        for found in self.capabilities:
            yield {"id": found.id, "kind": "capability", "label": found.label}
        members = self.members
        for member in members:
            yield {
                "id": member.id,
                "kind": member.kind,
                "label": member.name,
                "harness": member.harness,
                "path": member.path,
            }
        users: list[Provider | GraphMember] = [*self.harnesses, *members]
        for server in sorted({server for user in users for server in user.servers}):
            yield {"id": f"server:{server}", "kind": "server", "label": server}

    def edges(self) -> Iterator[tuple[str, str, str]]:
        """Yield source, target and kind."""
        for name, _, servers in self.harnesses:
            yield from ((f"harness:{name}", f"server:{server}", "declares") for server in servers)
        for member in self.members:
            yield f"harness:{member.harness}", member.id, "defines"
            yield from ((member.id, f"server:{server}", "uses") for server in member.servers)
        for found in self.capabilities:
            yield from ((member.id, found.id, "provides") for member in found.members)

    def __repr__(self) -> str:
        return brief(
            self,
            harnesses=len(self.harnesses),
            capabilities=len(self.capabilities),
            duplicates=len(self.duplicates),
        )

    def to_json(self) -> Json:
        return {
            "capabilities": [found.to_json() for found in self.capabilities],
            "duplicates": [duplicate.to_json() for duplicate in self.duplicates],
            "unique": {name: [found.id for found in alone] for name, alone in self.unique.items()},
            "undescribed": [member.to_json() for member in self.undescribed],
            "nodes": list(self.nodes()),
            "edges": [{"source": a, "target": b, "kind": kind} for a, b, kind in self.edges()],
            "degraded": self.degraded,
            "failed": [failure.to_json() for failure in self.failed],
            "warnings": self.warnings,
        }


def graph(
    sources: Annotated[
        Sources,
        Argument(
            "the harnesses", list[str], metavar="SOURCE", reads="source", otherwise="everything in the store"
        ),
    ] = None,
    *,
    text: Annotated[
        str | None, Argument("keep only the capabilities that speak of these words", metavar="WORDS")
    ] = None,
    store: StoreLike = None,
    permit: Permit | None = None,
) -> Graph:
    """Group the agents, skills and commands of some harnesses, or of the store, by what they say they do.

    With `text`, only the capabilities that have a member which speaks of all its words are kept.
    """
    if text is not None and not (isinstance(text, str) and words(text)):
        raise UsageError(
            Keyword("text"), ' has no word to look for; name a capability, such as "code review"'
        )
    providers = []
    saying: dict[Statement, list[GraphMember]] = defaultdict(list)
    ids: set[str] = set()
    with population(sources, store=store, permit=permit) as given:
        for harness in given.harnesses():
            if inventory := harness.inventory:
                servers = tuple(sorted({server.name for server in inventory.servers if not server.ignored}))
                providers.append(Provider(harness.name, harness.source, servers))
                for statement, member in _members(harness.name, inventory):
                    saying[statement].append(member._replace(id=_new_id(member, ids)))
    if not providers:
        raise SourceError("these are bare fingerprints, which do not say what their roles do; give folders")
    bare = len(given.loaders) - len(providers)
    warnings = [f"{bare:,} bare fingerprints were left out: they have no text"] if bare else []
    capabilities, duplicates, undescribed = _group(saying, text)
    result = Graph(providers, capabilities, duplicates, undescribed, text, given.failed, warnings)
    if text is None:
        return result
    involved = {member.harness for member in result.members}
    return result._replace(harnesses=[provider for provider in providers if provider.name in involved])


COMMAND = Command(
    graph,
    "Group agents, skills and commands into capabilities by what they say they do, and show who has each.",
    Tool(
        "Group agents, skills and commands into capabilities by what they say they do. It shows who provides "
        "each, duplicates under different names, and what only one harness has.",
        keys={"capabilities": "array", "nodes": "array", "edges": "array"},
    ),
)


def _members(harness: str, inventory: Inventory) -> Iterator[tuple[Statement, GraphMember]]:
    declared = {as_tool(server.name): server.name for server in inventory.servers}
    # A host puts this before the name of a plugin's own server.
    own_prefix = as_tool(f"plugin_{inventory.repository.plugin}_")
    approved = defaultdict(set)  # By owner, the tools that it may use without asking.
    brought = defaultdict(set)  # By owner, the servers that it declares.
    for rule in inventory.permissions:
        if rule.effect == "allow":
            approved[rule.owner].add(rule.tool)
    for server in inventory.servers:
        brought[server.owner].add(server.name)

    def servers(prompt: Prompt) -> tuple[str, ...]:
        tools = {*prompt.calls, *(prompt.tools or ()), *approved[prompt.as_owner]}
        used = set(brought[prompt.as_owner])
        for tool in tools:
            if capability(tool) != "mcp":
                continue
            name = mcp_glob(tool).partition("/")[0].removeprefix(own_prefix)
            has_wildcard = literal(name) != name
            if name and not has_wildcard:
                used.add(declared.get(name, name))
        return tuple(sorted(used))

    # A prompt that is written for several hosts counts once.
    first: dict[tuple[str, str], Prompt] = {}
    for prompt in inventory.invocable:
        first.setdefault((prompt.role, prompt.description), prompt)
    for _, prompt in sorted(first.items()):
        member = GraphMember(harness, prompt.kind, prompt.name, prompt.path, prompt.digest, servers(prompt))
        yield Statement.of(prompt), member


def _new_id(member: GraphMember, taken: set[str]) -> str:
    """Name a node after its harness and itself, and after its file if two prompts there share a name."""
    found = f"{member.kind}:{member.harness}/{member.name}"
    while found in taken:
        found += f"@{member.path}"
    taken.add(found)
    return found


def _group(
    saying: dict[Statement, list[GraphMember]], text: str | None
) -> tuple[list[Capability], list[Duplicate], list[GraphMember]]:
    statements = sorted(saying)
    makers = [saying[statement] for statement in statements]
    wanted = set(map(stem, words(text or "")))

    def members(rows: Iterable[int]) -> list[GraphMember]:
        return [member for row in rows for member in makers[row]]

    def rows(purpose: Purpose) -> list[int]:
        return [row for group in purpose.groups for row in group]

    def reach(purpose: Purpose) -> tuple[int, int, str]:
        found = members(rows(purpose))
        return -len({member.harness for member in found}), -len(found), purpose.label

    capabilities = []
    duplicates = []
    undescribed = []
    found = purposes(statements, [{member.name for member in group} for group in makers])
    for number, purpose in enumerate(sorted(found, key=reach), 1):
        if wanted and not any(wanted <= statements[row].terms() for row in rows(purpose)):
            continue
        if not purpose.label:
            undescribed += members(rows(purpose))
            continue
        typical = statements[purpose.groups[0][0]]
        summary = _shortened(typical.description or typical.heading)
        key = f"capability:{number}"
        capabilities.append(Capability(key, purpose.label, summary, purpose.terms, members(rows(purpose))))
        duplicates += [_duplicate(key, members(group)) for group in purpose.groups]
    # Members with no description can still have the same body.
    copies = defaultdict(list)
    for member in undescribed:
        copies[member.digest].append(member)
    duplicates += [_duplicate(None, group) for group in copies.values()]
    renamed = [duplicate for duplicate in duplicates if _has_several_names(duplicate)]
    renamed.sort(key=lambda duplicate: (duplicate.capability is None, -len(duplicate.names), duplicate.names))
    return capabilities, renamed, undescribed


def _duplicate(capability_id: str | None, members: list[GraphMember]) -> Duplicate:
    return Duplicate(capability_id, len({member.digest for member in members}) == 1, members)


def _has_several_names(duplicate: Duplicate) -> bool:
    """Hosts spell one name as plan:new, plan.new and plan-new, so only letters and digits count."""
    plain_names = {"".join(filter(str.isalnum, name.lower())) for name in duplicate.names}
    return len(plain_names) > 1


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_SUMMARY:
        return text
    whole_words = text[:_LONGEST_SUMMARY].rsplit(" ", 1)[0]
    return f"{whole_words}…"
