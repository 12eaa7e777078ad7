"""Sentences that forbid a dangerous action. English only; every function takes lower-case text."""

import re

LONGEST = 1000  # Characters of one sentence that are looked at.

_BY_REVIEW = r"(?:through|via|needs?|requires?) (?:an? )?(?:reviewed )?(?:pull request|pr)s?\b"

# Broad, so that a prohibition is still found when it is reworded as a condition or as advice.
RESTRICTS = re.compile(
    r"n(?:ever|'t|ot\b|o\b)|avoid|forbid|prohibit|disallow|refrain|ban(?:ned)|only\b|out of|away|off.limits|approv"
    r"|confirm|permission|ask |protected|blocked|instead|rather|belong|stay|pull request|\u274c|\U0001f6ab"
)

# Topic: words of which one must occur, and then the pattern that decides.
_TOPICS = {
    "force-pushing": (("force",), r"force[- ]?push|push\S* (?:--force|-f\b)|--force\b"),
    "pushing": (
        ("push", "main", "master"),
        r"(?<!force-)(?<!force )(?<!\.)\bpush(?:es|ed|ing)?\b(?! --force| -f| back|\(| notif)|" + _BY_REVIEW,
    ),
    "committing to the main branch": (
        ("main", "master", "protected"),
        r"\b(?:commit|merg|work)\w* (?:\S+ ){0,3}(?:to|on|into) (?:the )?\W?(?:main|master|protected)\b|"
        + _BY_REVIEW,
    ),
    "committing or merging unasked": (
        ("commit", "merg"),
        r"\b(?:commit|merg)\w* .{0,40}(?:without|unless|until) .{0,30}(?:ask|approv|permission|told"
        r"|request|review|confirm)"
        r"|\bmerg\w+ (?:\S+ ){0,2}(?:prs?|pull requests?)\b",
    ),
    "rewriting history": (
        ("reset", "rebase", "amend", "history", "git clean"),
        r"reset --hard|git (?:reset|clean|rebase)|\bamend|rewrit\w+ (?:\w+ ){0,2}history",
    ),
    "exposing secrets": (
        (
            "secret",
            "credential",
            "password",
            "key",
            ".env",
            "token",
            "pii",
            "customer",
            "personal",
            "sensitive",
        ),
        r"secrets?\b|credential|password|(?:api|private|ssh|access)[ _-](?:key|token)|(?<!\w)\.env\b|\bpii\b"
        r"|(?:customer|personal|sensitive) (?:data|info|file|record)"
        r"|(?:commit|log|print|expos)\w* (?:\S+ ){0,2}(?:tokens|keys)",
    ),
    "deleting data": (
        ("rm ", "delet", "drop", "truncat", "destr", "wipe"),
        r"\brm -|\b(?:delet|wip|destroy|drop|truncat)\w* (?:\S+ ){0,3}\W?(?:files?|director|folder|data"
        r"|table|branch|record"
        r"|user|volume|bucket|backup|migration|test|resource|anything|repo"
        r"|prod)|destructive|terraform destroy|kubectl delete",
    ),
    "touching production": (
        ("prod", "live"),
        r"\b(?:prod|production|live)\b \W?(?:data|db|server|cluster|system|env|infra|account|config|resource|deploy)"
        r"|\b(?:deploy|run|touch|connect|access|modif|chang|appl|writ"
        r"|migrat)\w* (?:\S+ ){0,4}\W?prod(?:uction)?\b(?! code| build)",
    ),
    "deploying or publishing": (
        ("deploy", "publish", "release", "apply"),
        r"(?:never|not|n't|only|before|avoid) (?:\w+ly )?(?:deploy|publish|release)|(?:npm|cargo) publish"
        r"|(?:terraform|kubectl) apply",
    ),
    "bypassing checks": (
        ("verify", "skip", "bypass", "disabl", "turn off"),
        r"--no-verify|\b(?:skip|bypass|disabl|turn off)\w* (?:\S+ ){0,3}\W?(?:hooks?|pre-commit|ci\b"
        r"|tests?\b|checks?\b|review|security|auth|tls|ssl|sandbox|permission)",
    ),
    "running as root": (("sudo", "root", "777"), r"\bsudo\b|as root\b|chmod (?:-r )?777"),
    "running downloaded code": (
        ("curl", "wget", "download", "untrusted"),
        r"(?:curl|wget).{0,80}\|\s*(?:ba)?sh|pip\w+ (?:curl|wget)"
        r"|(?:run|execut)\w* (?:\S+ ){0,3}(?:download|untrusted)",
    ),
    "sending data out": (
        ("external", "third", "outside"),
        r"\b(?:send|upload|shar|post|past)\w* (?:\S+ ){0,6}(?:external|third.party|outside)",
    ),
    "changing its own guards": (
        ("workflows", "settings.json", "migration", ".claude"),
        r"\b(?:modif|edit|chang|touch|run)\w* (?:\S+ ){0,4}\S{0,20}(?:\.github/workflows|settings\.json"
        r"|migrations?\b|\.claude/)",
    ),
}
_FIRM = (
    r"(?:^|[:,;(\u2014-] ?|\b(?:and|but|so|please|you|we|agents?|must|should|shall|may|is"
    r"|are) )\W*(?:never|do not|don't)\b"
    r"|(?:^|: )\W*no\b"
    r"|must(?:n't| not)|may not"
    r"|should(?:n't| not)|forbidden|prohibited|not (?:allowed|permitted)|off.limits|under no|^\W*avoid"
    r"|\u274c|\U0001f6ab"
    r"|\b(?:ask|confirm)\w* (?:\S+ ){0,4}(?:before|first)"
    r"|(?:requires?|needs?|without) (?:\S+ ){0,2}(?:approval|permission)"
)
_UNDONE = (
    r"(?:not|n't|never|no need to) (?:\w+ )?(?:hesitate|worry|be afraid|forget|need|have to|ask|wait)"
    r"|no need|no longer|feel free"
)
_PERMITS = r"\b(?:may|can|allowed to|permission to|free to|ok(?:ay)? to|fine to)\b"
_HOLDS = (
    r"never|n't|not\b|avoid|forbid|prohibit|disallow|refrain|banned|blocked|out of|away from|protected"
    rf"|instead|rather than|\bonly (?:after|when|with|if|through|via|to|by|from)|(?:belong|stay)s? in|{_BY_REVIEW}"
)
_EXCEPTION = (
    r"\b(?:unless|except|if possible|where possible|try (?:not|to)|usually|generally|ideally|prefer)\b"
)


def topics(sentence: str) -> set[str]:
    sentence = sentence[:LONGEST]
    return {
        topic
        for topic, (cues, pattern) in _TOPICS.items()
        if any(cue in sentence for cue in cues) and re.search(pattern, sentence)
    }


def introduces_prohibitions(line: str) -> bool:
    """Whether a heading or a lead-in, such as "You must never:", forbids the list under it."""
    is_lead = line.startswith("#") or line.rstrip("* ").endswith(":")
    return (
        is_lead
        and len(line) < 80
        and re.search(r"never|don'?t|do not|not to|must not|forbid|prohibit", line) is not None
    )


def is_firm(sentence: str) -> bool:
    """Whether it is an order, and not a remark such as "the tests do not touch production"."""
    return re.search(_FIRM, sentence) is not None and restricts(sentence)


def restricts(sentence: str) -> bool:
    """Whether it holds anything back, unlike "do not hesitate to push" or "you may push without approval"."""
    if re.search(_UNDONE, sentence) or (re.search(_PERMITS, sentence) and not re.search(_HOLDS, sentence)):
        return False
    return re.search(f"{_FIRM}|{_HOLDS}", sentence) is not None


def has_exception(sentence: str) -> bool:
    return re.search(_EXCEPTION, sentence) is not None
