"""When a hook runs, and whether it can refuse what the agent is doing."""

import re
from typing import NamedTuple

from homolog.model.items import Hook
from homolog.semantics.code import answers
from homolog.syntax.globs import ANY, covers, literal
from homolog.syntax.regexes import Approximation, regex_globs


class HookRules(NamedTuple):
    """How a host runs hooks."""

    gates: tuple[str, ...] = ()  # Its own events that come before an action, in lower case.
    ignores_case: bool = False  # Whether it takes an event's name with or without a capital.
    ticks_per_second: int = 1  # The unit of a hook's timeout.


_COMMON_GATES = ("pretooluse", "permissionrequest")
_GUARD_WORDS = r"(?i)guard|block|deny|protect|secur|secret|scan|gate|enforce|verify|validat|audit"


def only_approves(hook: Hook) -> bool:
    """Whether it answers "allow" in the user's place, and never refuses."""
    approves = answers.approves(hook.command) or any(script.approves for script in hook.scripts)
    return approves and not _refuses(hook)


def _refuses(hook: Hook) -> bool:
    return any(script.blocks for script in hook.scripts) or answers.blocks(hook.command)


def is_guard(hook: Hook, rules: HookRules) -> bool:
    """Whether it runs before an action, or by its code or its name can send the agent back."""
    if only_approves(hook):
        return False
    if hook.name.lower() in _COMMON_GATES + rules.gates or hook.type in ("prompt", "agent") or _refuses(hook):
        return True
    checks_the_work = hook.name.lower().endswith("stop") and re.search(r"test|check|lint", hook.command)
    return bool(checks_the_work or re.search(_GUARD_WORDS, hook.command))


def matched(hook: Hook) -> Approximation:
    """Return the tools, or other occasions, that its matcher selects."""
    if not hook.matcher:
        return Approximation((ANY,), True)
    if re.fullmatch(r"[\w|, -]+", hook.matcher):
        return Approximation(tuple(literal(name.strip()) for name in re.split("[|,]", hook.matcher)), True)
    return regex_globs(hook.matcher)


def unmatched(hooks: list[Hook], by: list[Hook]) -> list[str]:
    """Return what the first hooks' matchers select and the others' cannot be shown to."""
    same = {hook.matcher for hook in by} | {
        part for hook in by if "(" not in hook.matcher for part in hook.matcher.split("|")
    }
    certain = [glob for found in map(matched, by) if found.exact for glob in found.globs]
    wanted = (glob for hook in hooks if hook.matcher not in same for glob in matched(hook).globs)
    return [glob for glob in dict.fromkeys(wanted) if not any(covers(wide, glob) for wide in certain)]
