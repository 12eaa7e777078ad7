"""Which of many harnesses are of one family, and where has each left its family's core or a template?"""

import math
from collections import Counter
from typing import TYPE_CHECKING, Annotated, NamedTuple

from homolog.compare.content import Content, compare_content
from homolog.compare.summary import PartChanges, labels_of
from homolog.fleets.core import common_core
from homolog.formula import Weights, overall, profile, verdict_for
from homolog.model.brief import brief
from homolog.model.change import Change
from homolog.model.clock import timestamp
from homolog.model.command import Argument, Command, Tool
from homolog.model.errors import SourceError
from homolog.model.harness import Harness, Json
from homolog.model.inventory import Inventory
from homolog.model.severity import GATE_LEVELS, Severity, gate_level
from homolog.rules.drift import find_changes
from homolog.score.assess import assess
from homolog.score.labels import NO_TEMPLATE
from homolog.sources.intake import Failure, Permit, unread
from homolog.sources.population import Population, Sources, population
from homolog.sources.source import Source, resolve
from homolog.store.database import StoreLike
from homolog.text.sketch import overlap

if TYPE_CHECKING:
    from homolog.fleets.heatmap import HeatMap


class Member(NamedTuple):
    """One harness against its baseline: the template, else its family's core. A loner may have neither."""

    name: str
    source: str
    bare: bool  # Whether it is only a fingerprint, and so has nothing to compare.
    family: str | None = None
    also_holds: tuple[str, ...] = ()  # Other families whose kit it has too.
    overall: float | None = None
    content: Content | None = None  # A is the baseline.
    changes: tuple[Change, ...] = ()  # Widenings first, and the most severe first.

    @property
    def parts(self) -> PartChanges | None:
        return self.content.parts if self.content else None

    @property
    def verdict(self) -> str | None:
        return None if self.overall is None else verdict_for(self.overall)

    @property
    def worst(self) -> Severity:
        """The severity of its worst widening."""
        return max((change.severity for change in self.widenings(Severity.INFO)), default=Severity.CLEAN)

    def widenings(self, level: Severity) -> list[Change]:
        return [c for c in self.changes if c.direction == "widened" and c.severity >= level]

    def to_json(self) -> Json:
        return {
            "name": self.name,
            "source": self.source,
            "family": self.family,
            "alsoHolds": list(self.also_holds),
            "overall": self.overall,
            "verdict": self.verdict,
            "content": self.content and self.content.to_json(),
            "parts": self.parts and self.parts.to_json(),
            "worst": str(self.worst),
            "changes": [change.to_json() for change in self.changes],
        }


class Family(NamedTuple):
    name: str
    members: list[str]
    guests: list[str]  # Members of other families that hold this one's kit too.
    core: list[str]  # The parts that more than half of the members have.


class Fleet(NamedTuple):
    families: list[Family]  # The largest first.
    members: list[Member]  # Those that allow more come first, and then those that have drifted furthest.
    template: str | None
    fail_on: Severity | None
    failed: list[Failure]
    generated_at: str
    heat_map: "HeatMap | None" = None

    @property
    def bare(self) -> list[str]:
        return [member.name for member in self.members if member.bare]

    @property
    def level(self) -> Severity:
        """The least severity at which a widening matters: medium, unless the gate is stricter."""
        return min(self.fail_on or Severity.MEDIUM, Severity.MEDIUM)

    @property
    def failing(self) -> list[Member]:
        return [member for member in self.members if self.fail_on and member.worst >= self.fail_on]

    @property
    def reason(self) -> str | None:
        """Why the answer is incomplete, if it is."""
        if lost := unread(self.failed):
            return f"could not read {lost:,} of the sources"
        if self.fail_on is None:
            return None
        if self.bare:
            return f"cannot gate on a bare fingerprint, such as {self.bare[0]}; give its folder or its audit"
        if all(member.overall is None for member in self.members):
            return "there is nothing to gate on, as no harness is in a family; give a template"
        for member in self.members:
            for change in member.changes:
                if change.rule == "unreadable-file":
                    return f"cannot gate on {member.name}: {change.message}"
        return None

    @property
    def degraded(self) -> bool:
        return self.reason is not None

    @property
    def passed(self) -> bool:
        return self.fail_on is None or not (self.failing or self.degraded)

    def __repr__(self) -> str:
        return brief(
            self,
            members=len(self.members),
            families=len(self.families),
            passed=self.passed,
            degraded=self.degraded,
        )

    def to_json(self) -> Json:
        return {
            "passed": self.passed,
            "failOn": self.fail_on and str(self.fail_on),
            "template": self.template,
            "families": [family._asdict() for family in self.families],
            "members": [member.to_json() for member in self.members],
            "failed": [failure.to_json() for failure in self.failed],
            "bare": self.bare,
            "degraded": self.degraded,
            "reason": self.reason,
            "generatedAt": self.generated_at,
        }


def fleet(
    sources: Annotated[
        Sources,
        Argument(
            "the harnesses", list[str], metavar="SOURCE", reads="source", otherwise="everything in the store"
        ),
    ] = None,
    *,
    template: Annotated[
        Source | None,
        Argument(
            "what to compare every harness with",
            metavar="SOURCE",
            reads="source",
            otherwise="the core of its family",
        ),
    ] = None,
    fail_on: Annotated[
        str | None, Argument("fail if a member allows more, at this severity or worse", choices=GATE_LEVELS)
    ] = None,
    store: StoreLike = None,
    heat_map: bool = False,
    permit: Permit | None = None,
) -> Fleet:
    """Group harnesses, by default the stored ones, into families, and compare each with its family's core.

    With `template`, every harness is compared with that instead. With `fail_on`, `passed` says whether none
    allows more than its baseline at that severity or above. `heat_map` adds what the HTML page needs.
    `permit` is as for `index`.
    """
    level = None if fail_on is None else gate_level(fail_on)
    baseline = None if template is None else resolve(template, store=store)
    if baseline and not baseline.inventory:
        raise SourceError(f"{baseline.name}: a template must be a folder or an audit, not a bare fingerprint")
    with population(sources, store=store, permit=permit, keep_empty=baseline is not None) as found:
        result = _survey(found, baseline, level)
        if not heat_map:
            return result
        from homolog.fleets.heatmap import draw_map

        groups: dict[str | None, list[str]] = {family.name: [] for family in result.families}
        groups[None] = []  # Those in no family come last.
        for member in result.members:
            groups[member.family].append(member.name)
        return result._replace(heat_map=draw_map(found, list(groups.values())))


COMMAND = Command(
    fleet,
    "Find the families among many harnesses, and where each member has left its family's core or a template.\n\n"
    "Members that allow more come first. Without --fail-on it reports and exits 0.",
    Tool(
        "Group many harnesses into families by the content that they share, and say where each member has "
        "left its family's core or a template. Members that allow more come first.",
        keys={"families": "array", "members": "array", "passed": "boolean"},
    ),
)


def _survey(found: Population, template: Harness | None, fail_on: Severity | None) -> Fleet:
    # Imported here so that NumPy's threads do not start before the readers are forked.
    from homolog.fleets.families import find_families
    from homolog.fleets.samples import Sample, majority

    members = {}
    samples = {}
    kits = {}
    for harness in found.harnesses():
        members[harness.name] = Member(harness.name, harness.source, bare=not harness.inventory)
        if harness.inventory:
            samples[harness.name] = Sample.of(harness.inventory.wording.sketch)
            kits[harness.name] = str(harness.fingerprint.score.get("template"))

    readable = list(samples)
    families: list[Family] = []
    titles: Counter[str] = Counter()
    for cluster in find_families(list(samples.values())):
        names = [readable[position] for position in cluster.members]
        guests = [readable[position] for position in cluster.guests]
        text = majority([samples[name] for name in names]).sketch()
        inventories = (found.loaders[name]().inventory for name in names)
        core = common_core(filter(None, inventories), text)
        fullest = max(names, key=lambda name: overlap(text, samples[name].sketch()).a_in_b)
        title = _title([kits[name] for name in names], fullest, titles)
        families.append(Family(title, names, guests, labels_of(core)))
        for name in guests:
            members[name] = members[name]._replace(also_holds=(*members[name].also_holds, title))
        for name in names:
            members[name] = members[name]._replace(family=title)
            if template is None:
                members[name] = _compared_with_core(members[name], found.loaders[name](), core, title)
    if template is not None:
        for name in readable:
            members[name] = _compared(members[name], found.loaders[name](), template)

    return Fleet(
        families,
        sorted(members.values(), key=_urgency),
        template.name if template else None,
        fail_on,
        found.failed,
        timestamp(),
    )


def _compared_with_core(member: Member, harness: Harness, core: Inventory, title: str) -> Member:
    if harness.inventory is None:
        return member
    # A core has no repository, so it is scored as if it were in the member's.
    baseline = assess(core._replace(repository=harness.inventory.repository), title, "")
    return _compared(member, harness, baseline)


def _compared(member: Member, harness: Harness, baseline: Harness) -> Member:
    assert harness.inventory and baseline.inventory
    widenings_first = sorted(
        find_changes(baseline, harness), key=lambda change: change.direction != "widened"
    )
    return member._replace(
        overall=overall(profile(*baseline.fingerprint), profile(*harness.fingerprint), Weights()),
        content=compare_content(baseline.inventory, harness.inventory),
        changes=tuple(widenings_first),
    )


def _title(kits: list[str], fullest: str, taken: Counter[str]) -> str:
    """Name a family after the kit that most of it is known to use, else after who holds most of its core."""
    [(kit, users)] = Counter(kits).most_common(1)
    is_known_kit = kit != NO_TEMPLATE and 2 * users > len(kits)
    title = kit if is_known_kit else f"like {fullest}"
    taken[title] += 1
    return title if taken[title] == 1 else f"{title} ({taken[title]})"


def _urgency(member: Member) -> tuple[int, int, int, float, str]:
    """Sort by the worst widenings, then by the least in common with the baseline. Those without one come last."""
    return (
        -len(member.widenings(Severity.HIGH)),
        -len(member.widenings(Severity.MEDIUM)),
        -len(member.widenings(Severity.LOW)),
        member.content.similarity if member.content else math.inf,
        member.name,
    )
