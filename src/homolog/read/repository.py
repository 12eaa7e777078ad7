"""Facts about the repository around a harness, from its list of files and its manifests."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.inventory import Repository
from homolog.read.prose import Body
from homolog.syntax.data import decode, parse_json
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE, Tree, join

_LANGUAGES = {
    "python": "py ipynb",
    "typescript": "ts tsx mts",
    "javascript": "js jsx mjs cjs vue svelte",
    "rust": "rs",
    "go": "go",
    "java": "java",
    "kotlin": "kt",
    "csharp": "cs",
    "ruby": "rb",
    "php": "php",
    "swift": "swift",
    "dart": "dart",
    "elixir": "ex exs",
    "scala": "scala",
    "c": "c",
    "cpp": "cpp cc cxx hpp",
    "terraform": "tf",
    "shell": "sh",
}
# Ecosystem: how its manifests' names end, and the commands that show that instructions expect it.
_ECOSYSTEMS = {
    "rust": (("Cargo.toml",), ("cargo ",)),
    "node": (("package.json",), ("npm ", "pnpm ", "yarn ", "bun ")),
    "python": (("pyproject.toml", "requirements.txt", "setup.py"), ("pytest", "uv run", "poetry ")),
    "go": (("go.mod",), ("go test", "go build")),
    "jvm": (("pom.xml", ".gradle", ".gradle.kts"), ("mvn ", "./gradlew")),
    "dotnet": ((".csproj", ".sln", ".slnx"), ("dotnet ",)),
    "ruby": (("Gemfile",), ("bundle ",)),
    "php": (("composer.json",), ("composer ", "php artisan")),
    "dart": (("pubspec.yaml",), ("flutter ", "dart ")),
    "cmake": (("CMakeLists.txt",), ("cmake ",)),
}
_TEST_FOLDERS = {"test", "tests", "Tests", "__tests__", "spec"}
_TEST_FILES = ("\ntest_", "_test.", ".test.", ".spec.")
_CI_FILES = (
    ".github/workflows",
    ".gitlab-ci.yml",
    ".circleci",
    "azure-pipelines.yml",
    "Jenkinsfile",
    ".buildkite",
)
# Manifest: patterns for its lists of dependencies, and for a name in one. Only the names are wanted, as words to
# match on, and importing a parser for each format would take longer than all the rest.
_WHOLE = r"(?s).+"
_DEPENDENCIES = {
    "package.json": (r'"(?:devD|d)ependencies"\s*+:\s*+\{([^{}]*+)', r'"([^"]++)"\s*+:'),
    "composer.json": (r'"require(?:-dev)?"\s*+:\s*+\{([^{}]*+)', r'"([^"]++)"\s*+:'),
    "pyproject.toml": (
        r'(?m)^(?:dependencies|dev|test) ?= ?\[((?:[^\]"]|"[^"]*+")*+)',
        r'"([A-Za-z][\w.-]*+)[^"]*+"',
    ),
    "Cargo.toml": (r"(?m)^\[[\w.-]*dependencies\]\n((?:[^\[\n][^\n]*+\n|\n)*+)", r"(?m)^[\w-]+"),
    "requirements.txt": (_WHOLE, r"(?m)^[A-Za-z][\w.-]*+(?![+:])"),
    "go.mod": (_WHOLE, r"(?m)^(?:require |\t)[\w.-]++/([\w./-]++) v\S++$"),
    "Gemfile": (_WHOLE, r"""(?m)^ *+gem ["']([\w-]+)"""),
}
_MOST_MANIFESTS = 12
_SAMPLED_FILES = 20_000
_MOST_REFERENCES = 200
_MOST_DEPENDENCIES = 200


def describe_repository(tree: Tree, guidance: list[tuple[str, str]], **facts: Any) -> Repository:
    """`guidance` is the scope and text of each file of instructions."""
    visible = [
        entries for folder, entries in sorted(tree.folders.items()) if "/." not in f"/{folder}" and entries
    ]
    every_name: set[str] = set().union(*visible)
    root = tree.entries("")
    # What shows in the endings of names also shows in an even sample of a very large repository's folders.
    sample = visible[:: 1 + sum(map(len, visible)) // _SAMPLED_FILES]
    names = "\n" + "\n".join("\n".join(entries) for entries in sample) + "\n"
    package = _package(tree)
    scripts, ranges = (_table(package, key) for key in ("scripts", "dependencies"))
    manifests = [
        name
        for name, (files, _) in _ECOSYSTEMS.items()
        if any(file in every_name or (file[0] == "." and f"{file}\n" in names) for file in files)
    ]
    at_root = [name for name in manifests if any(entry.endswith(_ECOSYSTEMS[name][0]) for entry in root)]
    conventional = bool(set(manifests) - {"node"}) or "Makefile" in root
    checked = dict(_references(tree, guidance, every_name, manifests, scripts))
    return Repository(
        languages=_languages(names),
        manifests=tuple(at_root or manifests),
        dependencies=tuple(map(mask, sorted(set(_dependencies(tree)))[:_MOST_DEPENDENCIES])),
        floating=tuple(
            mask(name)
            for name, version in ranges.items()
            if str(version).startswith(("^", "~", ">", "*", "latest"))
        ),
        has_build=conventional or "build" in scripts,
        has_tests=bool(_TEST_FOLDERS & every_name) or any(sign in names for sign in _TEST_FILES),
        has_test_command=conventional or "test" in scripts,
        has_ci=any(tree.find("", path) for path in _CI_FILES),
        has_readme=any(name.lower().startswith("readme") for name in root),
        has_licence=any(name.lower().startswith(("license", "licence", "copying")) for name in root),
        found=tuple(sorted(mask(name) for name, there in checked.items() if there)),
        missing=tuple(sorted(mask(name) for name, there in checked.items() if not there)),
        **facts,
    )


def _languages(names: str) -> tuple[str, ...]:
    """Name the languages with a tenth of the source files or more, the most used first."""
    endings = Counter(re.findall(r"\.(\w++)\n", names))
    files = {language: sum(endings[e] for e in known.split()) for language, known in _LANGUAGES.items()}
    common = [language for language, count in files.items() if count and count * 10 >= sum(files.values())]
    return tuple(sorted(common, key=lambda language: -files[language]))


def _text(tree: Tree, path: str) -> str:
    """Read a file that is no part of the harness, so that trouble with it stops nothing."""
    found = tree.find("", path)
    try:
        return decode(tree.read(found[0])) if found and found[1] == FILE else ""
    except (UnreadableFileError, LimitError):
        return ""


def _package(tree: Tree) -> dict[str, Any]:
    try:
        package = parse_json(_text(tree, "package.json"), comments=True)[0]
    except (UnreadableFileError, LimitError):
        return {}
    return package if isinstance(package, dict) else {}


def _table(package: dict[str, Any], key: str) -> dict[str, Any]:
    return package[key] if isinstance(package.get(key), dict) else {}


def _dependencies(tree: Tree) -> Iterator[str]:
    """Yield the names in the manifests nearest the root. A workspace keeps them in its packages."""
    shallow = sorted((folder for folder in tree.folders if folder.count("/") < 2), key=lambda f: (len(f), f))
    manifests = (
        (folder, name) for folder in shallow for name in _DEPENDENCIES if name in tree.folders[folder]
    )
    for folder, name in islice(manifests, _MOST_MANIFESTS):
        section, entry = _DEPENDENCIES[name]
        for listed in re.findall(section, _text(tree, join(folder, name))):
            yield from re.findall(entry, listed)


def _references(
    tree: Tree,
    guidance: list[tuple[str, str]],
    names: set[str],
    manifests: list[str],
    scripts: dict[str, Any],
) -> Iterator[tuple[str, bool]]:
    """Yield each path, script and ecosystem that the instructions name, and whether it is there."""
    spans = {(scope, span): None for scope, text in guidance for span in Body(text).mentions}
    paths = 0
    for scope, span in spans:
        for ecosystem, (_, commands) in _ECOSYSTEMS.items():
            if span.startswith(commands):
                yield f"the {ecosystem} toolchain", ecosystem in manifests
        if (
            not scope
            and span.startswith("npm run ")
            and (script := re.match(r"npm run ([\w:-]*\w)(?!\S)", span))
        ):
            yield script[0], script[1] in scripts
        elif (
            paths < _MOST_REFERENCES
            and "/" in span
            and re.fullmatch(r"(?:[\w.-]++/)++(?:[\w.-]*\.[a-z]\w*)?", span)
        ):
            paths += 1
            if not span.startswith(("..", "node_modules", "dist/", "build/", "target/")):
                name = posixpath.basename(span.rstrip("/"))
                yield span, bool(tree.find("", span) or tree.find(scope, span) or name in names)
