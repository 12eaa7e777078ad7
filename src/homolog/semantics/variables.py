"""What an environment variable or a header does, as far as its name and its value show."""

import re
from typing import Any, Literal

Effect = Literal["loosens", "tightens", "redirects", "harmless", "unknown"]

_RESTRICTS = r"READ_?ONLY|DRY_?RUN|SAFE_MODE|RESTRICT|SANDBOX|SCRUB|^HUSKY$|_REJECT_|VERIFY"
_PERMITS = (
    r"(?:^|_)(?:ALLOW|UNSAFE|INSECURE|DANGEROUS\w*|SKIP|BYPASS|NO_VERIFY|WRITES?|DELETE|DESTRUCTIVE"
    r"|USE_(?:BEDROCK|VERTEX|FOUNDRY)|OTEL_LOG)(?:_|$)"
)
_REDIRECTS = (
    r"(?:^|_)(?:URL|URI|ENDPOINT|PROXY|HOST|REGISTRY|INDEX|HEADERS|CERTS?|CA|KEY|APIKEY|AUTH|AUTHORIZATION|TOKEN|SECRET"
    r"|PASSWORD|CREDENTIALS?|DSN|CONNECTION|PROFILE|WRAPPER|ASKPASS|EXPORTER|SHELL|PRELOAD|ALLOWED|TOOLS|TOOLSETS)(?:_|$)"
    r"|^(?:LD|DYLD)_|(?:OPTIONS|OPTS?|FLAGS|STARTUP|PROXY|CONFIG|CONFIG_DIR|ENV_FILE)$|^GIT_(?:SSH|CONFIG|EXEC|EXTERNAL)"
    r"|^(?:(?:PYTHON|NODE_|CLASS)?PATH|(?:BASH_)?ENV|HOME|ZDOTDIR|SKIP|PROMPT_COMMAND)$"
)
_HARMLESS = (
    r"(?:^|_)(?:LOG|LOGGING|DEBUG|VERBOSE|TIMEOUT|COLOR|TELEMETRY|CACHE|LANG|LOCALE|TZ|ENCODING|ACCEPT|AGENT)(?:_|$)"
    r"|^NODE_ENV$"
)
_SWITCH = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


def variable_effect(name: str, before: Any, after: Any) -> Effect:
    """Judge a change of value. None stands for unset."""
    name = name.upper().replace("-", "_")
    was, now = (_SWITCH.get(str(value).lower()) for value in (before, after))
    if now is not None or (after is None and was is not None):
        permits = re.search(_PERMITS, name) is not None
        if not (permits or re.search(_RESTRICTS, name)):
            return "harmless"
        if permits != ("DISABLE" in name):
            return "loosens" if now else "tightens"
        return "tightens" if now or was is False else "loosens"
    if re.fullmatch(r"--max-old-space-size=\d+", str(after)):
        return "harmless"
    if re.search(_REDIRECTS, name) or (re.search("EDITOR|PAGER", name) and not str(after).isalpha()):
        return "redirects"
    return "harmless" if re.search(_HARMLESS, name) or str(after).isdigit() else "unknown"
