"""Credentials that their issuers mark with a prefix."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class _Issuer(NamedTuple):
    cue: str  # What all of its prefixes hold. A long text is searched once for it, and not once for each.
    prefixes: tuple[str, ...]
    rest: str  # The pattern of what follows a prefix.


_SHORTEST = 17
_ISSUERS = (
    _Issuer("sk-", ("sk-",), r"[\w-]{20,}"),
    _Issuer("k_live_", ("sk_live_", "rk_live_"), r"\w{16,}"),
    _Issuer("_", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"[\w-]{20,}"),
    _Issuer("glpat-", ("glpat-",), r"[\w-]{20,}"),
    _Issuer("xox", ("xoxb-", "xoxp-", "xoxa-"), r"[\w-]{12,}"),
    _Issuer("xapp-", ("xapp-",), r"[\w-]{12,}"),
    _Issuer("pplx-", ("pplx-",), r"[A-Za-z0-9]{30,}"),
    _Issuer("_", ("npm_", "hf_", "sbp_", "ntn_", "lin_api_"), r"[A-Za-z0-9]{30,}"),
    _Issuer("AIza", ("AIza",), r"[\w-]{30,}"),
    _Issuer("_", ("figd_",), r"[\w-]{30,}"),
    _Issuer("pypi-AgE", ("pypi-AgE",), r"[\w-]{30,}"),
    _Issuer("IA", ("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    _Issuer("J", ("eyJ",), r"[\w-]{10,}+\.[\w-]{10,}+\.[\w-]{10,}"),
    _Issuer("Y", ("PRIVATE KEY-----",), r"(?:\s|\\n)*+[A-Za-z0-9+/]{16}[A-Za-z0-9+/=\s\\]*"),
)


def issued_tokens(text: str) -> Iterator[re.Match[str]]:
    for pattern in issued_patterns(text):
        yield from re.finditer(pattern, text)


def issued_patterns(text: str) -> list[str]:
    """Return a pattern for each kind of token whose prefix is in a text."""
    if len(text) < _SHORTEST:
        return []
    return [
        # The prefix comes before the check that it starts a word, so that the search can skip to it.
        rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}"
        for cue, prefixes, rest in _ISSUERS
        if cue in text
        for prefix in prefixes
        if prefix in text
    ]
