"""Whether a command hands what it fetches to an interpreter."""

import re

_CUES = ("curl", "wget", "iwr", "irm ", "invoke-", "downloadstring")
_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_SHELL = r"(?:sudo (?:-\w+ )?)?(?:\S{0,30}/)?(?:(?:ba|z|da)?sh|iex|invoke-expression|pwsh)\b"
_FROM_STDIN = r"""(?:python[\d.]*|node|ruby|perl)(?: -)? ?(?:$|[;&|)"'])"""
_FORMS = (
    rf"{_FETCH}[^;&\n]{{0,500}}\| ?(?:{_SHELL}|{_FROM_STDIN})",
    rf"(?:(?<![^\s;&|(\"']){_SHELL}|\beval|\bsource|python[\d.]* -c|node -e|^\.)"
    rf" [^;&|\n]{{0,40}}(?:[$<]\(|`) ?{_FETCH}",
    rf"{_FETCH}[^;&\n]{{0,300}}?(?:-o|>|--output) ?([^\s;&]{{2,200}}+)[^;&\n]{{0,300}}+"
    rf"(?:&&|;) ?(?:{_SHELL}|python[\d.]*|node|chmod \S+)? ?(?:\./)?\1",
    r"\b(?:iex|invoke-expression)\b.{0,80}(?:downloadstring|iwr|irm|invoke-)",
)


def downloads_and_runs(command: str) -> bool:
    lowered = command.lower()
    if not any(cue in lowered for cue in _CUES):
        return False
    lowered = re.sub(r"[ \t]+", " ", lowered)
    return any(re.search(form, lowered) for form in _FORMS)


def only_prints(line: str) -> bool:
    """Whether a script's line is a message, such as advice on how to install something."""
    return re.match(r"""(?i)\s*+(?:echo|printf|log\w*|warn\w*|write-\w+|["'])""", line) is not None
