"""Every host that homolog knows."""

from importlib import import_module

from homolog.hosts.host import Host
from homolog.hosts.unread import UNREAD_HOSTS

# Each is a module here that has a `HOST`. A prompt that two of them reach is credited to the earlier.
_MODULES = (
    "claude",
    "shared",
    "codex",
    "cursor",
    "copilot",
    "gemini",
    "opencode",
    "windsurf",
    "cline",
    "roo",
    "kiro",
    "metaharness",
    "qwen",
)

HOSTS: tuple[Host, ...] = (
    *(import_module(f"homolog.hosts.{module}").HOST for module in _MODULES),
    *UNREAD_HOSTS,
)
_BY_NAME = {host.name: host for host in HOSTS}


def host_named(name: str) -> Host:
    """An audit from a later release may name a host that this one lacks. It is taken for an ordinary one."""
    return _BY_NAME.get(name) or Host(name, name.capitalize())
