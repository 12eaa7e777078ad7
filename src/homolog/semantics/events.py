"""When a hook runs, and whether it can refuse what the agent is doing."""

import re

from homolog.model.inventory import Hook
from homolog.syntax.globs import ANY, covers, literal
from homolog.syntax.regexes import Approximation, regex_globs

# The events that come before an action, in lower case. Hosts differ in the capitals.
_GATES = frozenset(
    """pretooluse permissionrequest configchange preskillshellcommand beforetool beforeshellexecution
    beforemcpexecution beforereadfile beforetabfileread plugin""".split()  # noqa: SIM905
)
_BLOCKS = r"""[Ee]xit\W{0,3}2\b|return 2\b|["'](?:block|deny)\\?["']|continue\\?["']?: ?false"""
_GUARD_WORDS = r"(?i)guard|block|deny|protect|secur|secret|scan|gate|enforce|verify|validat|audit"


def can_block(code: str) -> bool:
    return re.search(_BLOCKS, code) is not None


def can_approve(code: str) -> bool:
    return re.search(r"""(?:[dD]ecision|behavior|permission)\W{1,8}(?:allow|approve)\b""", code) is not None


def only_approves(hook: Hook) -> bool:
    """Whether it answers "allow" in the user's place, and never refuses."""
    approves = can_approve(hook.command) or any(script.approves for script in hook.scripts)
    return approves and not _refuses(hook)


def _refuses(hook: Hook) -> bool:
    return can_block(hook.command) or any(script.blocks for script in hook.scripts)


def is_guard(hook: Hook) -> bool:
    """Whether it runs before an action, or by its code or its name can send the agent back."""
    if only_approves(hook):
        return False
    if hook.name.lower() in _GATES or hook.type in ("prompt", "agent") or _refuses(hook):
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
