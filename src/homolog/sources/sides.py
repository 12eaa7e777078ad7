"""The two sides of a drift: from what a user typed, or left out, to harnesses with their trees still open."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from homolog.hosts.inventory import read_inventory
from homolog.model.errors import Keyword, SourceError, UnreadableFileError, UsageError
from homolog.model.files import File, Use
from homolog.model.harness import Harness
from homolog.read.contents import describe
from homolog.rules.gate import NAME, Gate, parse_gate, read_gate
from homolog.sources.meanwhile import meanwhile
from homolog.sources.source import Address, Source, locate, open_tree, resolve
from homolog.sources.trees import from_tree
from homolog.trees import baseline
from homolog.trees.baseline import Baseline
from homolog.trees.folder import way_from_repository_root
from homolog.trees.revision import EmptyTree, RevisionTree
from homolog.trees.staged import StagedTree
from homolog.trees.tree import FILE, FOLDER, SPECIAL, Tree
from homolog.trees.working import WorkingTree

_HAS_FILES = ("folder", "revision", "url")


class Side(NamedTuple):
    harness: Harness
    tree: Tree | None = None  # This and the gate are known only for a source that has files.
    gate: Gate | None = None

    def counterpart(self, file: File) -> File | None:
        """Return what this side has at the path of a file that only the other side's harness counts."""
        if self.tree is None:
            return None
        folder, _, name = file.path.rpartition("/")
        if self.tree.find("", folder) != (folder, FOLDER):
            return None
        try:
            kind = self.tree.entries(folder).get(name)
            return None if kind in (None, FOLDER, SPECIAL) else describe(self.tree, file.path, file.use)
        except UnreadableFileError:
            return None

    def has(self, path: str) -> bool:
        return bool(self.tree and self.tree.find("", path))

    def gate_file(self) -> list[File]:
        """List the file that configures the gate, if this side has one."""
        found = self.tree.find("", NAME) if self.tree else None
        if self.tree is None or found is None or found.kind is not FILE:
            return []
        return [describe(self.tree, found.path, Use.DEFINITION)]


class Opened(NamedTuple):
    before: Side
    after: Side
    gate: Gate  # The one that applies: the baseline's, or that of its branch as it is now.
    excluded: tuple[str, ...]
    judges_no_commit: (
        bool  # Whether the baseline was chosen for the user, and is the very commit being judged.
    )
    merged: Side | None  # The base branch, if the commit being made merges it.
    uncompared: list[str]  # The files that the gate would judge, and that the other side's audit cannot hold.


class _Plan(NamedTuple):
    """Where each side is. None stands for a source that is already loaded."""

    old: Address | None
    new: Address | None
    chosen: Baseline | None = None  # Set if the user named no baseline.
    is_staged: bool = False


@contextmanager
def open_sides(
    base: Source | None, current: Source | None, folder: str, store: Any, *, staged: bool = False
) -> Iterator[Opened]:
    plan = _plan_for_index(base, current, folder) if staged else _plan(base, current, folder)
    with ExitStack() as stack:
        old_tree, new_tree = _open_trees(plan, stack)
        old_gate = read_gate(old_tree) if old_tree else None
        gate = _gate_at_tip(old_tree, plan.chosen) or old_gate or Gate()
        if plan.is_staged and plan.chosen:
            gate = _with_later_acceptances(gate, old_tree, folder)
        # An audit was made with nothing left out, and must be compared with the same.
        excluded = gate.exclude if old_tree and new_tree else ()

        def load(source: Source | None, tree: Tree | None, *, is_base: bool) -> Side:
            if tree is None:
                assert source is not None
                return Side(resolve(source, store=store))
            # A baseline cannot be mended, so a file there that is past a limit must not block its own removal.
            harness = from_tree(tree, allow_empty=True, lenient=is_base, exclude=excluded)
            return Side(harness, tree, old_gate if tree is old_tree else read_gate(tree))

        # Most files are on both sides and are read once, and the disk gives them sooner than git does.
        after = load(current, new_tree, is_base=False)
        before = _named(load(base, old_tree, is_base=True), plan.chosen)
        merged = None
        if plan.is_staged and plan.chosen and (brought := baseline.base_branch_being_merged(folder)):
            tree = stack.enter_context(RevisionTree(folder, brought.commit, thorough=True))
            merged = _named(load(None, tree, is_base=True), brought)
        uncompared = []
        if bool(old_tree) != bool(new_tree):
            address, side = (plan.old, before) if old_tree else (plan.new, after)
            assert address
            uncompared = _beyond_an_audit(address, side)
        judges_no_commit = _judges_no_commit(plan, old_tree, new_tree)
        yield Opened(before, after, gate, excluded, judges_no_commit, merged, uncompared)


def _plan(base: Source | None, current: Source | None, folder: str) -> _Plan:
    old, new = _address(base, folder), _address(current, folder)
    chosen = None
    if base is None or (current is None and _is_here(old, folder)):
        where = new.where if new and new.kind == "folder" else folder
        chosen = baseline.choose_baseline(where)
        old = Address("revision", where, chosen.commit)
    if current is None:
        new = Address("folder", old.where if old and old.kind == "revision" else folder)
    return _Plan(old, new, chosen)


def _plan_for_index(base: Source | None, current: Source | None, folder: str) -> _Plan:
    if current is not None:
        raise UsageError(Keyword("staged"), " judges the index, so it takes a baseline at most")
    old = _address(base, folder)
    if base is not None and not _is_here(old, folder):
        where = old.where if old and old.kind == "revision" else folder
        return _Plan(old, Address("folder", where), is_staged=True)
    if commits := baseline.range_from_pre_commit(folder):
        start, end = commits
        return _Plan(Address("revision", folder, start.commit), Address("revision", folder, end), start)
    head = baseline.commit_of(folder, "HEAD")
    chosen = Baseline("HEAD" if head else "an empty repository", head)
    return _Plan(Address("revision", folder, head), Address("folder", folder), chosen, is_staged=True)


def _is_here(address: Address | None, folder: str) -> bool:
    """`drift .` asks about this folder. Comparing it with itself would switch the gate off."""
    if address is None or address.kind != "folder":
        return False
    return os.path.realpath(address.where) == os.path.realpath(folder)


def _address(source: Source | None, folder: str) -> Address | None:
    """Locate a source. Here a bare revision, such as `main`, is one too."""
    if not isinstance(source, str | os.PathLike):
        return None
    try:
        return locate(source)
    except SourceError as error:
        if isinstance(source, str) and baseline.commit_of(folder, source):
            return Address("revision", folder, source)
        raise SourceError(
            f"{error}; name a folder, an audit, or a revision that is fetched, as in @origin/main"
        ) from None


def _open_trees(plan: _Plan, stack: ExitStack) -> tuple[Tree | None, Tree | None]:
    kinds = [address.kind if address else None for address in (plan.old, plan.new)]
    is_committed = "revision" in kinds or "url" in kinds
    thorough = all(kind in _HAS_FILES for kind in kinds)

    def opened(address: Address | None, *, is_index: bool) -> Tree | None:
        if address is None or address.kind not in _HAS_FILES:
            return None
        tree: Tree
        if is_index:
            tree = StagedTree(address.where, thorough=thorough)
        elif address.kind == "revision" and not address.revision:
            tree = EmptyTree(address.where, thorough=thorough)
        elif (
            address.kind == "folder" and is_committed and way_from_repository_root(address.where) is not None
        ):
            tree = WorkingTree(address.where, thorough=thorough)
        else:
            tree = open_tree(address, thorough=thorough)
        return stack.enter_context(tree)

    # Git takes longest to list a working tree, and does that while the baseline is being listed.
    with meanwhile(lambda: opened(plan.new, is_index=plan.is_staged)) as new_tree:
        return opened(plan.old, is_index=False), new_tree()


def _gate_at_tip(tree: Tree | None, chosen: Baseline | None) -> Gate | None:
    """What was accepted on the base branch after this branch left it holds here too."""
    if not (chosen and chosen.tip and isinstance(tree, RevisionTree)):
        return None
    return _gate_at(tree, chosen.tip)


def _with_later_acceptances(gate: Gate, tree: Tree | None, folder: str) -> Gate:
    tip = baseline.tip_of_base_branch(folder)
    if not (tip and isinstance(tree, RevisionTree)):
        return gate
    return gate._replace(accepted=gate.accepted | _gate_at(tree, tip).accepted)


def _gate_at(tree: RevisionTree, commit: str) -> Gate:
    found = tree.find("", NAME)  # It may be a link.
    return parse_gate(lambda: tree.file_at(commit, found.path if found else NAME) or b"")


def _beyond_an_audit(address: Address, side: Side) -> list[str]:
    """An audit leaves out vendored code, build output, all above its folder, and the gate's configuration."""
    assert side.harness.inventory
    known = {file.path for file in side.harness.inventory.files or ()}
    found = [file.path for file in side.gate_file()]
    if address.kind != "url":
        is_checkout = address.kind == "folder" and way_from_repository_root(address.where) is not None
        tree = WorkingTree(address.where, thorough=True) if is_checkout else open_tree(address, thorough=True)
        with tree:
            files = read_inventory(tree, lenient=True).files or ()
        found += [file.path for file in files if file.path not in known and file.use is not Use.LOOSE]
    return found


def _named(side: Side, chosen: Baseline | None) -> Side:
    return side._replace(harness=side.harness._replace(name=chosen.name)) if chosen else side


def _judges_no_commit(plan: _Plan, old: Tree | None, new: Tree | None) -> bool:
    if plan.chosen and isinstance(old, RevisionTree) and isinstance(new, StagedTree):
        return new.lists_the_same(old)
    return bool(plan.chosen and plan.chosen.is_head)
