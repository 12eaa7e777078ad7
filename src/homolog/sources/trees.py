"""Harnesses given as files: a folder, a revision, or the plugins of a marketplace."""

import os
from collections.abc import Mapping
from typing import Any

from homolog.hosts.claude.plugins import MARKETPLACE_FOLDERS, plugin_folder
from homolog.hosts.inventory import MARKERS, read_inventory
from homolog.model.errors import NoHarnessError, SourceError
from homolog.model.harness import Harness, Json
from homolog.score.assess import assess
from homolog.store.documents import read_document_at
from homolog.trees.tree import Tree


def from_tree(
    tree: Tree, *, allow_empty: bool = False, manifest: Mapping[str, Any] | None = None, lenient: bool = False
) -> Harness:
    inventory = read_inventory(tree, manifest, lenient=lenient)
    harness = assess(inventory, tree.name, tree.source)._replace(commit=tree.commit)
    if inventory.is_empty and not allow_empty:
        raise no_harness(harness)
    return harness


def no_harness(empty: Harness) -> NoHarnessError:
    where = f"{empty.source} at {empty.commit[:12]}" if empty.commit else empty.source
    usual = "no CLAUDE.md, AGENTS.md, .claude/, .mcp.json or the like"
    return NoHarnessError(
        f"{where}: no harness here ({'name the folder above' if empty.name in MARKERS else usual})"
    )


def marketplace_entries(path: str) -> list[tuple[str, str | None, Json]]:
    """List a marketplace's plugins as name, source and entry.

    The source is a folder inside the marketplace or a git URL, and None for any other kind.
    """
    marketplace = read_document_at(path)
    plugins = marketplace.get("plugins") if isinstance(marketplace, dict) else None
    if not isinstance(plugins, list):
        raise SourceError(f"{path}: not a marketplace; it has no list of plugins")
    root = os.path.dirname(os.path.realpath(path))
    for holder in MARKETPLACE_FOLDERS:
        root = root.removesuffix(os.sep + holder.replace("/", os.sep))
    entries = (entry for entry in plugins if isinstance(entry, dict))
    return [
        (str(entry.get("name")), _plugin_source(root, marketplace, entry.get("source")), entry)
        for entry in entries
    ]


def _plugin_source(root: str, marketplace: Json, source: object) -> str | None:
    if isinstance(source, str) and source.isprintable():
        folder = os.path.realpath(os.path.join(root, plugin_folder(marketplace, source)))
        return folder if os.path.join(folder, "").startswith(os.path.join(root, "")) else None
    if not isinstance(source, dict):
        return None
    urls = {"github": f"https://github.com/{source.get('repo')}", "url": str(source.get("url"))}
    url, revision = urls.get(str(source.get("source")), ""), source.get("sha") or source.get("ref")
    return (f"{url}#{revision}" if revision else url) if url.startswith("https://") else None
