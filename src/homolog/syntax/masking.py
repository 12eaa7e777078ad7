"""Masking. Every string from a harness passes through here before it enters a record.

What is taken for a credential becomes `<secret>`, which is also a finding. What merely might be one, such as
any literal in a server's environment, becomes `<hidden>`. A tag, part of a digest, lets drift see that a masked
value changed; a secret short enough to guess gets none. References such as `${TOKEN}` stay, unexpanded.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import compress
from operator import not_
from typing import Any

SECRET = "<secret"
_UNGUESSABLE = 20
# Whatever lies under a key that ends like this is masked as a variable.
_HOLDERS = ("env", "environment", "headers", "params", "secrets", "credentials", "keys", "tokens")

# Patterns stay as strings, so that each is compiled only for a harness that has its cue.
_ISSUED = {
    "sk-": r"[\w-]{20,}",
    "sk_live_": r"\w{16,}",
    "rk_live_": r"\w{16,}",
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"), r"[\w-]{20,}"),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xapp-"), r"[\w-]{12,}"),
    **dict.fromkeys(("npm_", "hf_", "pplx-", "sbp_", "ntn_", "lin_api_"), r"[A-Za-z0-9]{30,}"),
    **dict.fromkeys(("AIza", "figd_", "pypi-AgE"), r"[\w-]{30,}"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "eyJ": r"[\w-]{10,}+\.[\w-]{10,}+\.[\w-]{10,}",
    "PRIVATE KEY-----": r"(?:\s|\\n)*+[A-Za-z0-9+/]{16}[A-Za-z0-9+/=\s\\]*",
}
_CUES = "token secret pass pw key auth cred cookie bearer _pat sig session".split()  # noqa: SIM905
_STRONG = (
    r"token|secret|passw(?:or)?d|passphrase|(?:api|access|private|licen[sc]e)[_-]?key|authorization|cookie"
)
_WEAK = r"key|pass|pwd?|pat|auth|creds?|credentials?|sig|signature|session[_-]?id"
_NAME = rf"(?:{_STRONG}|(?<![a-z])(?:{_WEAK})|(?-i:(?<=[a-z])Key))(?:[_-]?(?:\d|value|base64|b64|id))?"
# In quotes, all up to the closing one. Otherwise one word, less a rule's final wildcard.
_VALUE = r"""(?P<value>(?<=")[^"\n]++(?=")|(?<=')[^'\n]++(?=')|(?:[^\s"'`&;|*\\]|\*(?=\w)|\\[^"'\s])++)"""
_OPENING = r"""[\s*]*+\\?["'`]?(?:(?:bearer|basic|token)\s++)?+"""
_NAMED = (
    rf"""(?:{_NAME}\\?["']?\s?=|(?:{_STRONG}|[_-]key)[*\\"']{{0,2}}:(?!:)|{_NAME}\\?["']\s?:"""
    rf"""|(?<![\w-])--?[\w-]{{0,40}}?{_NAME}\s(?!\s*-)|\bsetx?\s\S{{0,80}}?{_NAME}\s|\bpassword\s(?=')"""
    rf"""|(?:password|passphrase|token|secret|key)\sis\s(?=[`"']|\S{{0,40}}\d)|\bbearer\s){_OPENING}{_VALUE}"""
)
_WHOLE_HEADER = r"""(?i)(?<![^"'\s=])(?P<name>[\w-]{0,20}(?:authorization|cookie)):\s*+(?P<value>[^"'\n]++)"""
# Where programs take a password without naming it, each with text that must be there.
_BY_POSITION = {
    " -p": r"\b(?:mysql\w*|mariadb)\s[^|;&]{0,200}?(?<=\s)-p|\b(?:sshpass|login|mongosh)\s[^|;&]{0,200}?(?<=\s)-p\s?",
    " -P": r"\b(?:sqlcmd|bcp)\s[^|;&]{0,200}?(?<=\s)-P\s?",
    " -a ": r"\bredis-cli\s[^|;&]{0,200}?(?<=\s)-a\s",
    " -b ": r"\bcurl\s[^|;&]{0,200}?(?<=\s)-b\s",
    " -u": r"""\s-u\s?["']?[^\s:"']{1,99}:""",
    "user": r"""-user[\s=]["']?[^\s:"']{1,99}:""",
    "secret set": r"secret set\s[^|;&]{0,200}?(?:--body|-b)[\s=]",
    "-stdin": r"\becho\s(?=[^|;&]{1,200}\|[^|;&]{0,200}-stdin)",
    "--with-token": r"\becho\s(?=[^|;&]{1,200}\|[^|;&]{0,200}--with-token)",
}
_USER_AND_PASSWORD = r"""(?:://[^\s/:@"']*+:|(?<!\S)\w++[:/](?=[^\s@]{1,99}@(?:tcp\(|[\w.-]++:\d)))(?!//)(?P<value>[^\s"']{1,256})@(?=[\w\[$-]|$)"""
_REFERENCE = r"\$\{\{[^{}]*\}\}|\$\{[\w:.-]+\}|\$[A-Za-z_]\w*|\{(?:env|file):[^{}]*\}|%\w+%"
_PLACEHOLDER = (
    r"(?i)your|example|placeholder|change.?me|replace|insert|dummy|sample|xxx|\.\.\.|\*\*\*|todo|redacted|removed"
    r"|12345|abcdef|^<|^\[|here$|^(?:test|fake|my|dev)[_-]|^(?:test|none|dev|root|admin|postgres|\w*password|secret)$"
    r"|^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET)$"
)
_RANDOM = (
    r"(?<![A-Za-z0-9])(?<![@#])(?<!sha256:)(?:[A-Za-z0-9]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
_MAY_HOLD_ONE = r"token|secret|passw|key|authorization|cookie|bearer|@| -[uphab]|:-"


def mask(text: str) -> str:
    """Mask the secrets in a command, a URL, a rule or a sentence."""
    for pattern in _issued_patterns(text):
        text = re.sub(pattern, lambda token: _secret(token[0]), text)
    if "${" in text:
        text = re.sub(r"\$\{(?P<name>\w++):?[-=](?P<value>[^{}]++)\}", _by_name, text)
    if "@" in text:
        text = re.sub(_USER_AND_PASSWORD, _as_secret, text)
        text = re.sub(r"""(?<!ssh)://(?P<value>[^\s/:@"']++)@""", _as_hidden, text)
    if "://" in text:
        text = re.sub(r"""://[^\s"']++""", _url_path, text)
    lowered = text.lower()
    if "authorization:" in lowered or "cookie:" in lowered:
        text = re.sub(_WHOLE_HEADER, _by_name, text)
    if any(cue in lowered for cue in _CUES):
        text = re.sub(_NAMED, _as_secret, text, flags=re.IGNORECASE)
    for cue, before in _BY_POSITION.items():
        if cue in text:
            text = re.sub(rf"""(?:{before})["']?{_VALUE}""", _as_secret, text)
    if "=" in text:
        text = re.sub(rf"""(?P<name>(?<![\w-])[A-Z][A-Z0-9_]++|[?&][\w.-]++)=["']?{_VALUE}""", _by_name, text)
    if "-H" in text or "--header" in text:
        text = re.sub(rf"""(?:-H|--header)[\s=]["']?(?P<name>[\w-]++):\s*+{_VALUE}""", _by_name, text)
    return re.sub(_RANDOM, _if_random, text) if len(text) >= 16 else text


def mask_name(name: str) -> str:
    """Mask a name, path or URL. What merely looks random stays, since it may be all that tells two apart."""
    masked = mask(name)
    return masked if SECRET in masked or "://" in name or any(issued_tokens(name)) else name


def mask_variable(name: str, value: str) -> str:
    """Mask a value of an environment or a header: anything that is not plainly harmless."""
    if re.fullmatch(r"<(?:secret|hidden)[-\w]*>", value):
        return value
    if value.startswith("$("):
        return _without_echoes(mask(value))
    literal = (
        re.sub(r"\$\{\w+:-[^{}]*\}|" + _REFERENCE, "", value)
        if "$" in value or "{" in value or "%" in value
        else value
    )
    if literal.strip(" :").lower() in ("", "bearer", "basic", "token", "true", "false", "0", "1"):
        return mask(value) if ":-" in value else value
    if is_secret_name(name) and not re.fullmatch(r"[.~]{1,2}/\S*[./]\S+|\S+\.(?:json|pem)", literal):
        return _secret(value)
    masked = mask(value)
    plain = re.fullmatch(
        r"[a-z]{1,12}|[\d.]{1,7}|--[a-z-]+=\d+|(?:\.{0,2}|~)/[^\s+=]*|[a-z][\w+:]*://\S*", literal
    )
    return masked if plain else _secret(value) if SECRET in masked else _hidden(value)


def mask_arguments(arguments: Sequence[str]) -> tuple[str, ...]:
    """Mask a command given as a list, where a flag names the argument after it."""
    masked = []
    for earlier, flag, argument in zip(("", "", *arguments), ("", *arguments), arguments, strict=False):
        name, equals, value = argument.partition("=")
        names_it = flag.startswith("-") or earlier in ("--header", "--headers", "set")
        if (
            names_it
            and not re.search("[=: ]", flag)
            and not re.match("--|-.$", argument)
            and is_secret_name(flag)
        ):
            masked.append(mask_variable(flag, argument))
        elif (
            equals
            and re.fullmatch(r"[\w-]+", name)
            and (name.isupper() or flag in ("-e", "--env") or is_secret_name(name))
        ):
            masked.append(f"{name}={mask_variable(name, value)}")
        elif flag in ("-H", "--header", "-u", "--user", "--proxy-user"):
            masked.append(mask(f" {flag} {argument}").removeprefix(f" {flag} "))
        elif flag in ("-p", "-k", "-t", "-a") and re.fullmatch(r"[^\s/:.@$]+", argument):
            masked.append(argument if re.fullmatch(r"[a-z-]+|\d{1,5}", argument) else _hidden(argument))
        else:
            masked.append(mask(argument))
    return tuple(masked)


def mask_setting(keys: Sequence[str], value: Any) -> Any:
    """Mask any JSON value, by the keys that lead to it."""
    if isinstance(value, dict):
        # An input that is marked as a password may come with one.
        inner = (
            (*keys, "secrets") if value.get("password") is True or value.get("sensitive") is True else keys
        )
        return {mask(str(key)): mask_setting((*inner, str(key)), entry) for key, entry in value.items()}
    if value is None or isinstance(value, bool):
        return value
    name = keys[-1] if keys else ""
    guarded = is_secret_name(name) or any(key == "set" or key.lower().endswith(_HOLDERS) for key in keys)
    if isinstance(value, list):
        if not guarded and all(isinstance(entry, str) for entry in value):
            return list(mask_arguments(value))
        return [mask_setting(keys, entry) for entry in value]
    if name.endswith(("Helper", "Export")):  # What such a command prints is a credential.
        value = _without_echoes(str(value))
    if guarded:
        return mask_variable(name, str(value))
    return (
        value
        if isinstance(value, int) or (isinstance(value, float) and abs(value) < 1e300)
        else mask(str(value))
    )


def is_secret_name(name: str) -> bool:
    """Whether a key, variable or flag is named as holding a credential: `DB_TOKEN`, but not `MAX_TOKENS`."""
    lowered = name.lower()
    if not any(cue in lowered for cue in _CUES) or lowered.startswith(("--no-", "--use-", "--skip-")):
        return False
    return re.search(rf"{_NAME}$", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()) is not None


def issued_tokens(text: str) -> Iterator[re.Match[str]]:
    """Find the credentials that their issuers mark with a prefix."""
    return (token for pattern in _issued_patterns(text) for token in re.finditer(pattern, text))


def _issued_patterns(text: str) -> list[str]:
    return [rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}" for prefix, rest in _ISSUED.items() if prefix in text]


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value[:200]) is not None


def without_secrets(text: str) -> str:
    """Return the words of a long text, in any order of lines, less URLs, assigned values and whatever `mask` hides."""
    for pattern in _issued_patterns(text):
        text = re.sub(pattern, " ", text)
    rows = re.sub(r"(?:://|=)\S++", " ", text).split("\n")
    suspect = list(map(re.compile(_MAY_HOLD_ONE).search, map(str.lower, rows)))
    masked = re.sub(r"<(?:secret|hidden)[-\w]*>", " ", mask("\n".join(compress(rows, suspect))))
    return "\n".join([masked, *compress(rows, map(not_, suspect))])


def _tag(value: str) -> str:
    return sha256(b"homolog" + value.encode(errors="replace")).hexdigest()[:12]


def _hidden(value: str) -> str:
    return f"<hidden-{_tag(value)}>"


def _secret(value: str) -> str:
    kind = "<hidden" if is_placeholder(value) else SECRET
    # What can change the meaning of the command, URL or rule around it is always tagged.
    is_tagged = len(value) >= _UNGUESSABLE or re.search(r"[$`*/?#]", value)
    return f"{kind}-{_tag(value)}>" if is_tagged else f"{kind}>"


def _replace(match: re.Match[str], masked: str) -> str:
    start, end = (position - match.start() for position in match.span("value"))
    return match[0][:start] + masked + match[0][end:]


def _is_literal(value: str) -> bool:
    if value.startswith((SECRET, "<hidden", "$(", "${{")) or value.lower() in ("true", "false", ":"):
        return False
    return not re.fullmatch(rf"(?:{_REFERENCE}|\$\{{\w+:-[^{{}}]*\}})[:)]?", value)


def _as_secret(match: re.Match[str]) -> str:
    value = match["value"]
    return _replace(match, _secret(value)) if _is_literal(value) else match[0]


def _as_hidden(match: re.Match[str]) -> str:
    return _replace(match, _hidden(match["value"])) if _is_literal(match["value"]) else match[0]


def _without_echoes(command: str) -> str:
    def mask_unless_computed(match: re.Match[str]) -> str:
        return match[0] if re.search("[$`]", match["value"]) else _as_secret(match)

    return re.sub(r"(?:\becho|\bprintf|<<<) (?P<value>[^|;&)]++)", mask_unless_computed, command)


def _by_name(match: re.Match[str]) -> str:
    name, value = match["name"].lstrip("?&"), match["value"]
    if value.count("=") > 3:  # Each would take another round through `mask`.
        return _replace(match, _hidden(value))
    return _replace(match, mask_variable(name, value))


def _url_path(match: re.Match[str]) -> str:
    """A webhook's key is a long segment of its path, in mixed case."""

    def mask_if_key(segment: re.Match[str]) -> str:
        turns = len(re.findall("[a-z][A-Z]|[A-Za-z][0-9]|[0-9][A-Za-z]", segment[0]))
        return _hidden(segment[0]) if turns >= 3 and not segment[0].islower() else segment[0]

    return re.sub(r"(?<=[^/]/)[\w:=-]{16,}+(?![.\w])", mask_if_key, match[0])


def _if_random(match: re.Match[str]) -> str:
    word = match[0]
    return _hidden(word) if sum(map(str.isdigit, word)) > 1 and not word.isdigit() else word
