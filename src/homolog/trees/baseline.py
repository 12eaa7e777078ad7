"""Which commit a working tree is compared with when nobody says."""

import os

from homolog.model.errors import SourceError
from homolog.trees.git import DEEPEN, git, is_shallow

# Where GitHub, GitLab, Bitbucket and Azure name a pull request's base branch.
_PULL_REQUEST_BASES = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
)
_USUAL = ("main", "master", "trunk", "develop")


def merge_base(folder: str) -> tuple[str, str]:
    """Return the branch that this work will be merged into, and the commit where it left that branch."""
    listing = git(
        folder, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes/origin"
    )
    refs = dict(line.split(" ") for line in listing.split("\n") if line)
    named = next((os.environ[name] for name in _PULL_REQUEST_BASES if os.environ.get(name)), None)
    default = refs.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/")
    # A shallow clone of one branch takes that branch for the default, whichever it is.
    trusted = default in _USUAL or (default and not is_shallow(folder))
    names = [named.removeprefix("refs/heads/")] if named else [default] if trusted else _USUAL
    candidates = (f"refs/{place}/{name}" for name in names for place in ("remotes/origin", "heads"))
    ref = next((candidate for candidate in candidates if candidate in refs), None)
    branch = ref.split("/", 2)[2] if ref else ""
    if commit := ref and git(folder, "merge-base", ref, "HEAD", check=False):
        return branch, commit

    wanted = branch or (f"the base branch {names[0]}" if named else "the default branch")
    if is_shallow(folder):
        raise SourceError(f"this clone is shallow and does not reach {wanted}; {DEEPEN}")
    problem = f"has no commit in common with {wanted}" if ref else f"lacks {wanted}"
    raise SourceError(
        f"this repository {problem}; fetch it (`fetch-depth: 0`), or name a base: homolog drift @REV"
    )
