"""Path patterns as globs over one imagined file system, in which the project and the home folder lie apart."""

import posixpath
import re

from homolog.syntax.globs import ANY, ONE, STAR, literal

PROJECT = "/<project>/"
HOME = "/<home>/"

_MOST_OPTIONAL = 4
_SECRET = r"""(?xi)
    (?: ^ | [/~*] )
    (?: \.env (?! \.(?:example|sample|template|dist) ) (?: $ | [./*] )
      | id_(?:rsa|ed25519)
      | \.(?: ssh | aws | gnupg | kube | docker/config | config/gh | git-credentials | netrc | npmrc | pypirc )\b
      | \.?secrets? (?: $ | [/*] | \.(?:ya?ml|json|toml) )
      | credentials (?: $ | [/*] | \.json )
    )
    | [\w*] \.(?:pem|key|p12) $
"""


def is_secret_path(path: str) -> bool:
    return re.search(_SECRET, path) is not None


def gitignore_globs(pattern: str, *, guard: bool) -> tuple[str, ...]:
    """Read Claude Code's patterns. In a guard, a deny or an ask, one leading folder matches at any depth."""
    if pattern.startswith("//"):  # This is how it spells an absolute path.
        return path_globs(pattern[1:])
    if pattern.startswith("~"):
        return path_globs(pattern)
    relative = pattern.removeprefix("./").rstrip("/")
    is_bare_name = "/" not in relative and relative not in ("", ".", "..")
    is_one_folder = re.fullmatch(r"[^/]+/\*\*", relative) and not relative.startswith("..")
    if is_bare_name or (guard and is_one_folder):
        return path_globs(f"**/{relative}")
    return path_globs(relative.lstrip("/"))


def path_globs(pattern: str) -> tuple[str, ...]:
    """Read a glob that is relative to the project unless it starts with `/` or `~`. A folder takes its files."""
    text = posixpath.normpath(place(literal(pattern)))
    text = re.sub(r"(?:\*\*/)+(?:\*\*?$)?", lambda run: "**/" if run[0].endswith("/") else "**", text)
    pieces = text.split("/**/", _MOST_OPTIONAL)
    variants = pieces[:1]
    for piece in pieces[1:]:
        variants = [start + between + piece for start in variants for between in ("/", "/**/")]
    if not text.endswith(("/*", "**")):
        variants += [f"{variant.rstrip('/')}/**" for variant in variants]
    return tuple(v.replace("**", ANY).replace("*", STAR).replace("?", ONE) for v in variants)


def place(path: str) -> str:
    if path.startswith(("~", "$HOME")):
        return HOME + path.removeprefix("$HOME").removeprefix("~").lstrip("/")
    return path if path.startswith("/") else PROJECT + path.removeprefix("./")
