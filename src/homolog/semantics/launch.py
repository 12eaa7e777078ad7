"""What a server's command fetches when it starts, and whether that can change from one start to the next."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_FETCHERS = (
    "npx",
    "bunx",
    "pnpx",
    "uvx",
    "pnpm dlx",
    "yarn dlx",
    "bun x",
    "npm exec",
    "pipx run",
    "uv tool run",
    "deno run",
)
_NAMES_PACKAGE = ("-p", "--package", "--from", "--spec")
_TAKE_VALUES = ("--python", "--with", "--index-url", "--registry", "--cache")
_CONTAINER_SWITCHES = ("--rm", "--init", "--interactive", "--tty", "--privileged", "--read-only", "--detach")


class Package(NamedTuple):
    position: int  # Where it stands in the command.
    name: str
    version: str

    @property
    def pinned(self) -> bool:
        return (
            re.fullmatch(r"v?\d+\.\d+\.\d+[\w.+-]*|(?:sha256:)?[0-9a-f]{7,}|v?\d+\.\d+[\w.-]*", self.version)
            is not None
        )


def fetched_package(command: Sequence[str]) -> Package | None:
    words = [command[0].rpartition("/")[2].removesuffix(".cmd"), *command[1:]] if command else []
    start = 2 if words[:2] == ["cmd", "/c"] else 0
    if words[start : start + 2] in (["docker", "run"], ["podman", "run"]):
        return _image(words, start + 2)
    for fetcher in map(str.split, _FETCHERS):
        if words[start : start + len(fetcher)] == fetcher:
            return _package(words, start + len(fetcher))
    return None


def _package(words: list[str], start: int) -> Package | None:
    for index, word in enumerate(words[start:], start):
        flag, _, value = word.partition("=")
        if word in ("--no-install", "--no"):
            return None
        if (word.startswith("-") and not (flag in _NAMES_PACKAGE and value)) or words[
            index - 1
        ] in _TAKE_VALUES:
            continue
        spec = value if word.startswith("-") else word
        if spec.startswith((".", "/", "$", "~")):
            return None
        parts = re.fullmatch(r"(.+?)(?:(?:(?<![:/])@|==|#)([^@/:]*))?", spec, re.DOTALL)
        return Package(index, parts[1], parts[2] or "") if parts else None
    return None


def _image(words: list[str], start: int) -> Package | None:
    is_value = False
    for index, word in enumerate(words[start:], start):
        if not is_value and not word.startswith("-"):
            parts = re.fullmatch(r"(.+?)(?::([^:/@]+))?(?:@(sha256:\w+))?", word, re.DOTALL)
            return Package(index, parts[1], parts[3] or parts[2] or "") if parts else None
        is_switch = word in _CONTAINER_SWITCHES or re.fullmatch(r"-[itd]+", word)
        is_value = not is_value and "=" not in word and not is_switch
    return None
