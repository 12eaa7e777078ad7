"""The plugins that a marketplace lists."""

import os
from typing import NamedTuple

from homolog.hosts.claude.plugins import MARKETPLACE_FOLDERS, plugin_folder
from homolog.model.harness import Json


class Listed(NamedTuple):
    name: str
    place: str | None  # A folder inside the marketplace, or a git URL. None for any other kind of source.
    entry: Json


def plugins_of(marketplace: Json, path: str) -> list[Listed]:
    """`path` is the marketplace's file."""
    root = os.path.dirname(os.path.realpath(path))
    for holder in MARKETPLACE_FOLDERS:
        root = root.removesuffix(os.sep + holder.replace("/", os.sep))
    entries = [entry for entry in marketplace["plugins"] if isinstance(entry, dict)]
    return [
        Listed(str(entry.get("name")), _place(root, marketplace, entry.get("source")), entry)
        for entry in entries
    ]


def _place(root: str, marketplace: Json, source: object) -> str | None:
    if isinstance(source, dict):
        return _url(source)
    if not (isinstance(source, str) and source.isprintable()):
        return None
    folder = os.path.realpath(os.path.join(root, plugin_folder(marketplace, source)))
    is_inside = os.path.join(folder, "").startswith(os.path.join(root, ""))
    return folder if is_inside else None


def _url(source: Json) -> str | None:
    if source.get("source") == "github":
        url = f"https://github.com/{source.get('repo')}"
    elif source.get("source") == "url" and str(source.get("url")).startswith("https://"):
        url = source["url"]
    else:
        return None
    revision = source.get("sha") or source.get("ref")
    return f"{url}#{revision}" if revision else url
