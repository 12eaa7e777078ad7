"""Masking. Every string from a harness passes through here before it enters a record.

What is taken for a credential becomes `<secret>`, which is also a finding. What merely might be one, such as
any literal in a server's environment, becomes `<hidden>`. A tag, part of a digest, lets drift see that a masked
value changed; a secret short enough to guess gets none. References such as `${TOKEN}` stay, unexpanded.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any

SECRET = "<secret"
_UNGUESSABLE = 20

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
_CUES = (
    "token",
    "secret",
    "pass",
    "pwd",
    "key",
    "auth",
    "cred",
    "cookie",
    "bearer",
    "_pat",
    "sig",
    "session",
)
_STRONG = (
    r"token|secret|passw(?:or)?d|passphrase|(?:api|access|private|licen[sc]e)[_-]?key|authorization|cookie"
)
_WEAK = r"key|pass|pwd|pat|auth|creds?|credentials?|sig|signature|session[_-]?id"
_NAME = rf"(?:{_STRONG}|(?<![a-z])(?:{_WEAK}))(?:[_-]?(?:\d|value|base64|b64|id))?"
_SCHEME = r"(?:(?:bearer|basic|token)\s++)?+"
_VALUE = r"""(?P<value>(?<=")[^"\n]++(?=")|(?<=')[^'\n]++(?=')|[^\s"'`&;|*\\]++)"""
_NAMED = (
    rf"""(?:{_NAME}\\?["']?\s?=|(?:{_STRONG}|[_-]key)\\?["']?:(?!:)|(?<![\w-])--?[\w-]{{0,40}}?{_NAME}\s(?!\s*-)"""
    rf"""|(?:password|passphrase|token|secret|key)\sis\s(?:`|(?=["']|\S{{0,40}}\d))|\bbearer\s)\s*+\\?["']?{_SCHEME}{_VALUE}"""
)
_PROGRAM_FLAGS = (
    r"""(?:\b(?:mysql\w*|mariadb)\s[^|;&]{0,200}?(?<=\s)-p|\b(?:sshpass|login|mongosh)\s[^|;&]{0,200}?(?<=\s)-p\s?"""
    rf"""|\bredis-cli\s[^|;&]{{0,200}}?(?<=\s)-a\s|\s(?:-u|--user)[\s=]["']?[^\s:"']{{1,99}}:)["']?{_VALUE}"""
)
_REFERENCE = r"\$\{\{[^{}]*\}\}|\$\{[\w:.-]+\}|\$[A-Za-z_]\w*|\{(?:env|file):[^{}]*\}|%\w+%"
_PLACEHOLDER = (
    r"(?i)your|example|placeholder|change.?me|replace|insert|dummy|sample|xxx|\.\.\.|\*\*\*|todo|redacted|removed"
    r"|12345|abcdef|^<|^\[|here$|^(?:test|fake|my|dev)[_-]|^(?:test|none|dev|root|admin|postgres|\w*password|secret)$"
    r"|^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET)$"
)
_RANDOM = (
    r"(?<![A-Za-z0-9])(?<![@#])(?<!sha256:)(?:[A-Za-z0-9]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
_AFTER_A_CUE = (
    r"""(?:(?:token|secret|passw(?:or)?d|key)(?:["'*]{0,2}(?::|\sis)|(?<=-token)|(?<=-password)|(?<=-key))"""
    r"""|bearer|basic(?<=: basic)|-[uhp](?<= -.))[ *]++(?:"[^"\n]*+"|'[^'\n]*+'|\S++)|(?::[/-]|=|-p(?<= -p))\S++"""
)


def mask(text: str) -> str:
    """Mask the secrets in a command, a URL, a rule or a sentence."""
    for token in issued_tokens(text):
        text = text.replace(token[0], _secret(token[0]))
    if ":-" in text:
        text = re.sub(r"\$\{(?P<name>\w+):-(?P<value>[^{}]+)\}", _by_name, text)
    if "://" in text:
        text = re.sub(r"""://(?:[^\s/:@"']*+:(?P<value>[^\s"']{1,256}))@(?=[\w\[$-]|$)""", _as_secret, text)
        text = re.sub(r"""(?:https?|wss?)://(?P<value>[^\s/:@"']++)@""", _as_hidden, text)
    lowered = text.lower()
    if any(cue in lowered for cue in _CUES):
        text = re.sub(_NAMED, _as_secret, text, flags=re.IGNORECASE)
    if " -p" in text or " -u" in text or " -a " in text or " --user" in text:
        text = re.sub(_PROGRAM_FLAGS, _as_secret, text)
    if "=" in text:
        text = re.sub(rf"""(?P<name>(?<![\w-])[A-Z][A-Z0-9_]++|[?&][\w.-]++)=["']?{_VALUE}""", _by_name, text)
    if "-H" in text or "--header" in text:
        text = re.sub(rf"""(?:-H|--header)[\s=]["']?(?P<name>[\w-]++):\s*+{_VALUE}""", _by_name, text)
    return re.sub(_RANDOM, _if_random, text) if len(text) >= 16 else text


def mask_variable(name: str, value: str) -> str:
    """Mask a value of an environment or a header: anything that is not plainly harmless."""
    if value.startswith((SECRET, "<hidden", "$(")):
        return value
    literal = (
        re.sub(r"\$\{\w+:-[^{}]*\}|" + _REFERENCE, "", value)
        if "$" in value or "{" in value or "%" in value
        else value
    )
    if literal.strip(" :").lower() in ("", "bearer", "basic", "token", "true", "false", "0", "1"):
        return mask(value) if ":-" in value else value
    if is_secret_name(name) and not (
        literal.startswith(("./", "../", "~/")) or literal.endswith((".json", ".pem"))
    ):
        return _secret(value)
    masked = mask(value)
    plain = re.fullmatch(r"[a-z]{1,12}|[\d.]{1,7}|(?:\.{0,2}/|~/|[a-z][\w+:]*://)\S*", literal)
    return masked if plain else _secret(value) if SECRET in masked else _hidden(value)


def mask_arguments(arguments: Sequence[str]) -> tuple[str, ...]:
    """Mask a command given as a list, where a flag names the argument after it."""
    masked = []
    for flag, argument in zip(("", *arguments), arguments, strict=False):
        name, equals, value = argument.partition("=")
        if flag.startswith("-") and "=" not in flag and not argument.startswith("-") and is_secret_name(flag):
            masked.append(mask_variable(flag, argument))
        elif equals and re.fullmatch(r"[\w-]+", name) and (name.isupper() or is_secret_name(name)):
            masked.append(f"{name}={mask_variable(name, value)}")
        elif flag in ("-H", "--header", "-u", "--user"):
            masked.append(mask(f" {flag} {argument}").removeprefix(f" {flag} "))
        elif flag in ("-p", "-k", "-t", "-a") and re.fullmatch(r"[^\s/:.@$]+", argument):
            masked.append(argument if re.fullmatch(r"[a-z-]+|\d{1,5}", argument) else _hidden(argument))
        else:
            masked.append(mask(argument))
    return tuple(masked)


def mask_setting(keys: Sequence[str], value: Any) -> Any:
    """Mask any JSON value, by the keys that lead to it."""
    if isinstance(value, dict):
        return {mask(str(key)): mask_setting((*keys, str(key)), entry) for key, entry in value.items()}
    if value is None or isinstance(value, bool):
        return value
    name = keys[-1] if keys else ""
    guarded = is_secret_name(name) or any(
        key.lower().endswith(("env", "environment", "headers")) or key == "set" for key in keys
    )
    if isinstance(value, list):
        if not guarded and all(isinstance(entry, str) for entry in value):
            return list(mask_arguments(value))
        return [mask_setting(keys, entry) for entry in value]
    if name.endswith(("Helper", "Export")):  # What such a command prints is a credential.
        value = re.sub(r"\b(?:echo|printf) (?P<value>[^|;&]++)", _unless_reference, str(value))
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
    for prefix, rest in _ISSUED.items():
        if prefix in text:
            yield from re.finditer(rf"{prefix}(?<![A-Za-z0-9]{prefix}){rest}", text)


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value[:200]) is not None


def without_secrets(text: str) -> str:
    """Return prose in lower case, less whatever could be a secret. Cruder than `mask`, and much quicker."""
    for token in issued_tokens(text):
        text = text.replace(token[0], " ")
    return re.sub(_AFTER_A_CUE, " ", text.lower())


def _tag(value: str) -> str:
    return sha256(b"homolog" + value.encode(errors="replace")).hexdigest()[:12]


def _hidden(value: str) -> str:
    return f"<hidden-{_tag(value)}>"


def _secret(value: str) -> str:
    kind = "<hidden" if is_placeholder(value) else SECRET
    return f"{kind}-{_tag(value)}>" if len(value) >= _UNGUESSABLE else f"{kind}>"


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


def _unless_reference(match: re.Match[str]) -> str:
    return match[0] if "$" in match["value"] else _as_secret(match)


def _by_name(match: re.Match[str]) -> str:
    return _replace(match, mask_variable(match["name"].lstrip("?&"), match["value"]))


def _if_random(match: re.Match[str]) -> str:
    word = match[0]
    return _hidden(word) if sum(map(str.isdigit, word)) > 1 and not word.isdigit() else word
