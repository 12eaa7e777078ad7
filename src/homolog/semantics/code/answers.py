"""Whether a hook's code has a way to refuse what the agent is doing, or to approve it. Comments are already gone."""

import re

_EXIT = r"(?:\b(?:exit|SystemExit|exitCode|Exit)\b)"
_EXITS_WITH_2 = rf"(?:{_EXIT}\W{{0,3}}|\breturn )2\b(?![.>])"
_CHOOSES_2 = rf"{_EXIT}[^\n;]{{0,80}}?(?:[?:] ?|else )2\b"
_EXITS_WITH_NAME = rf"(?:{_EXIT}|\breturn\b)\W{{0,4}}(?:\w+\.)?([A-Za-z_]\w*)"
_SET_TO_2 = r"""\b(\w+)(?:: \w+)? ?[=:] ?["']?2\b(?![.>])"""
_DECIDES_AGAINST = r"""["'`](?:block|deny)\\?["'`]"""
_STOPS = r"""continue\\?["']?: ?[fF]alse"""
_APPROVES = r"(?:[dD]ecision|behavior|permission)\W{1,8}(?:allow|approve)\b"


def blocks(code: str) -> bool:
    if any(re.search(pattern, code) for pattern in (_EXITS_WITH_2, _CHOOSES_2, _DECIDES_AGAINST, _STOPS)):
        return True
    return not set(re.findall(_EXITS_WITH_NAME, code)).isdisjoint(re.findall(_SET_TO_2, code))


def approves(code: str) -> bool:
    return re.search(_APPROVES, code) is not None
