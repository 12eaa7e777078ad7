"""A harness's regular expressions as globs, so that they can be compared and are never run."""

import re
from typing import NamedTuple

from homolog.syntax.globs import ANY, ONE, literal

_MOST = 64
_DEEPEST = 20
_TOKEN = r"""(?x)
    \(\? (?: : | <?[=!] | <\w+> | [a-z]+\) )  # A group that is not a plain one, or flags.
    | \\.
    | \[ (?: \\. | [^\]\\] )*+ \]?
    | [*+?] \??
    | \{ \d* ,? \d* \}
    | .
"""
_START, _END = "\ue003", "\ue004"


class Approximation(NamedTuple):
    globs: tuple[str, ...]  # Together they match at least all that the expression finds.
    exact: bool  # Whether they match no more.


def regex_globs(expression: str) -> Approximation:
    tokens = re.findall(_TOKEN, literal(expression), re.DOTALL)[::-1]
    exact = True

    def vague(glob: str = ANY) -> list[str]:
        nonlocal exact
        exact = False
        return [glob]

    def alternatives(depth: int) -> list[str]:
        done: list[str] = []
        current = [""]
        while tokens and (token := tokens.pop()) != ")":
            if token == "|":
                done += current
                current = [""]
            else:
                options = repeated(atom(token, depth))
                options = vague() if len(current) * len(options) > _MOST else options
                current = [start + option for start in current for option in options]
        return done + current

    def atom(token: str, depth: int) -> list[str]:
        if token.startswith("("):
            if token.endswith(")"):
                return vague("")
            inner = alternatives(depth + 1) if depth < _DEEPEST else vague()
            return vague("") if token.endswith(("=", "!")) else inner
        if token == r"\b":
            return vague("") if tokens and tokens[-1] not in ("|", ")") else [_END, " " + ANY]
        if token.startswith("[") or token in (r"\w", r"\d", r"\S", r"\W", r"\D"):
            return vague(ONE)
        return [{"^": _START, "$": _END, ".": ONE, r"\s": " "}.get(token, token[-1])]

    def repeated(options: list[str]) -> list[str]:
        if not tokens or (tokens[-1][0] not in "*+?" and not re.fullmatch(r"\{.+\}", tokens[-1])):
            return options
        repeat = tokens.pop()[0]
        if repeat == "?":
            return ["", *options]
        if options == [ONE]:
            return [ANY]
        if options == [" "]:
            return [" "] if repeat == "+" else ["", " "]
        return [option + vague()[0] for option in options] if repeat == "+" else vague()

    globs = dict.fromkeys(map(_anchored, alternatives(0)))
    return Approximation(tuple(globs), exact) if not tokens else Approximation((ANY,), False)


def _anchored(glob: str) -> str:
    start = glob.rpartition(_START)[2] if _START in glob else ANY + glob
    whole = start.partition(_END)[0] if _END in start else start + ANY
    return re.sub(f"{ANY}+", ANY, whole)
