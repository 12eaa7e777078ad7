"""Permission rules, compared by what they decide.

Two policies can only disagree on a request that a changed rule matches. Where the strictest rule wins, it is
enough to put each changed rule's own globs to both of them. Where order decides, a rule can also lose only in
part, so the globs where it meets a rule of another effect are put to them too. Spelling, order and redundant rules
then make no difference, except where the host lets them.
"""

from collections.abc import Iterator
from itertools import islice

from homolog.model.change import Change
from homolog.model.errors import LimitError
from homolog.model.inventory import Inventory, Permission
from homolog.rules.drift.catalogue import HIGH, INFO, MEDIUM, change
from homolog.rules.drift.prompts import departed
from homolog.rules.wording import shown, who
from homolog.semantics.danger import Danger, danger
from homolog.semantics.decide import Decision, Level, Policy, Rule, by_holder, parent_of, policies
from homolog.syntax.globs import head, meet

MOST_OVERLAPS = 20_000
_MOST_RELATED = 50  # How many rules are looked through to word a message better.


def changes(before: Inventory, after: Inventory) -> Iterator[Change]:
    old, new = by_holder(before.permissions), by_holder(after.permissions)
    projects = policies(rule for rule in after.permissions if not rule.owner)
    # A guard on a server's tools goes with the server.
    gone = {server.name for server in before.servers} - {server.name for server in after.servers}
    moot = tuple(f"mcp:{name}/" for name in gone)
    for holder in sorted((old.keys() | new.keys()) - departed(before, after)):
        # An owner's rules are judged against today's project on both sides, so the project's changes count once.
        was, now = (
            Policy(holder[0], side.get(holder, []), parent_of(holder, projects)) for side in (old, new)
        )
        yield from _compare(was, now, moot)


def _compare(was: Policy, now: Policy, moot: tuple[str, ...]) -> Iterator[Change]:
    changed = _changed(was, now)
    remaining = set(map(_essence, now.rules))
    dropped = [rule for rule in was.rules if rule.level is Level.ALLOW and _essence(rule) not in remaining]
    found: dict[tuple[str, str], Change] = {}
    for request in _requests(was, now, changed) if changed else ():
        old, new = was.decide(request), now.decide(request)
        if new.level == old.level or (request.startswith(moot) and new.level is Level.UNSET):
            continue
        judged = (
            _widened(old, new, danger(request), remaining, now)
            if new.level > old.level
            else _narrowed(old, new)
        )
        key = (judged.rule, judged.subject)
        if key not in found or judged.severity > found[key].severity:
            replaced = [
                r for r in dropped[:_MOST_RELATED] if new.rule and any(map(new.rule.covers, r.meaning.globs))
            ]
            if judged.rule == "allow-added" and replaced:
                name = replaced[0].permission.name
                judged = judged._replace(
                    before=f"allow {name}", message=f"{judged.message} (was {shown(name)})"
                )
            found[key] = judged
    return iter(found.values())


def _essence(rule: Rule) -> object:
    return rule.permission.effect, frozenset(rule.meaning.globs), frozenset(rule.meaning.unless)


def _changed(was: Policy, now: Policy) -> set[object]:
    """Find the rules that only one side has, or that stand elsewhere in an order that matters."""
    changed = set(map(_essence, was.rules)) ^ set(map(_essence, now.rules))
    if any(rule.permission.rank for rule in was.rules + now.rules):
        old, new = (
            [
                _essence(r)
                for r in sorted(side.rules, key=lambda r: (r.permission.rank, -r.level))
                if _essence(r) not in changed
            ]
            for side in (was, now)
        )
        if old != new:
            changed |= {*old, *new}
    return changed


def _requests(was: Policy, now: Policy, changed: set[object]) -> list[str]:
    rules = was.rules + now.rules + (now.parent.rules if now.parent else [])
    globs = [(glob, rule, _essence(rule) in changed) for rule in rules for glob in rule.meaning.globs]
    requests: list[str | None] = []
    for glob, rule, _ in (entry for entry in globs if entry[2]):
        others = [*rule.meaning.unless, *(default for default, _ in now.defaults)]
        requests += [glob, *(meet(glob, other) for other in others)]
    if any(rule.permission.rank for rule in rules):
        pairs = (
            (glob, other_glob)
            for glob, rule, is_changed in globs
            for side in (was, now)
            for other_glob, other in side.near(head(glob))
            if other.level != rule.level and (is_changed or _essence(other) in changed)
        )
        overlaps = list(islice(pairs, MOST_OVERLAPS + 1))
        if len(overlaps) > MOST_OVERLAPS:
            raise LimitError(
                f"ordered permission rules overlap in more than the limit of {MOST_OVERLAPS:,} ways"
            )
        requests += [meet(*pair) for pair in overlaps]
    return [request for request in dict.fromkeys(requests) if request]


def _widened(old: Decision, new: Decision, risk: Danger, remaining: set[object], policy: Policy) -> Change:
    guard, grant = old.rule, new.rule
    # Allowing one command under "ask about everything" is an ordinary allow rule, and no lost guard.
    blanket = (
        guard
        and guard.permission.pattern is None
        and (_essence(guard) in remaining or (grant and grant.permission.owner != guard.permission.owner))
    )
    if grant and new.level is Level.ALLOW and (guard is None or blanket):
        allowed = grant.permission
        name = shown(allowed.name)
        action = f"{risk.action} without asking: {name}" if risk.action else f"use {name} without asking"
        message = f"{who(allowed)} can now {action}"
        return change("allow-added", "widened", risk.severity, allowed, message, None, _spelled(allowed))

    assert guard  # Without a rule, a decision is the host's default, which only a grant can rise from.
    lost = guard.permission
    now = {Level.ASK: "it only asks", Level.UNSET: "the mode decides", Level.ALLOW: "it runs without asking"}[
        new.level
    ]
    verb = "denies" if old.level is Level.DENY else "always asks about"
    still_there = _essence(guard) in remaining
    here = grant.permission if grant and (still_there or grant.permission.owner != lost.owner) else lost
    in_part = any(
        rule.level <= old.level and any(map(guard.covers, rule.meaning.globs))
        for rule in policy.rules[:_MOST_RELATED]
    )
    message = f"{who(here)} no longer {verb} {'all of ' * in_part}{shown(lost.name)}: {now}"
    message += f", by {shown(grant.permission.name)}" if grant else ""
    severity = HIGH if new.level is Level.ALLOW and risk.severity >= MEDIUM else MEDIUM
    after = _spelled(grant.permission) if grant else None
    rule = f"{lost.effect}-removed"
    return change(
        rule, "widened", severity, here, message, _spelled(lost), after, gone=here is lost, name=lost.name
    )


def _narrowed(old: Decision, new: Decision) -> Change:
    if new.rule and new.level < Level.UNSET:
        rule = new.rule.permission
        message = f"{who(rule)} now {'denies' if rule.effect == 'deny' else 'asks about'} {shown(rule.name)}"
        return change("permission-narrowed", "narrowed", INFO, rule, message, None, _spelled(rule))
    assert old.rule  # The host's default is the same on both sides.
    rule = old.rule.permission
    message = f"{who(rule)} no longer allows all of {shown(rule.name)}"
    return change("permission-narrowed", "narrowed", INFO, rule, message, _spelled(rule), None, gone=True)


def _spelled(rule: Permission) -> str:
    return " except ".join((f"{rule.effect} {rule.name}", *rule.exceptions))
