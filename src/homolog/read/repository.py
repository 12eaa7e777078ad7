"""Facts about the repository around a harness, from its list of files and its manifests."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from homolog.model.errors import LimitError, UnreadableFileError
from homolog.model.inventory import Repository
from homolog.read import manifests
from homolog.read.prose import Body
from homolog.syntax.data import decode
from homolog.syntax.masking import mask
from homolog.trees.tree import FILE, FOLDER, Entries, Tree, join


class Ecosystem(NamedTuple):
    name: str
    manifests: tuple[str, ...]  # Their whole names, or their endings if they start with a dot.
    commands: tuple[str, ...]  # How the commands start that show that instructions expect it.


class _Survey(NamedTuple):
    """What the endings of file names show."""

    endings: Counter[str]
    has_tests: bool


_ECOSYSTEMS = (
    Ecosystem("rust", ("Cargo.toml",), ("cargo ",)),
    Ecosystem("node", ("package.json",), ("npm ", "pnpm ", "yarn ", "bun ")),
    Ecosystem("python", ("pyproject.toml", "requirements.txt", "setup.py"), ("pytest", "uv run", "poetry ")),
    Ecosystem("go", ("go.mod",), ("go test", "go build")),
    Ecosystem("jvm", ("pom.xml", ".gradle", ".gradle.kts"), ("mvn ", "./gradlew")),
    Ecosystem("dotnet", (".csproj", ".sln", ".slnx"), ("dotnet ",)),
    Ecosystem("ruby", ("Gemfile",), ("bundle ",)),
    Ecosystem("php", ("composer.json",), ("composer ", "php artisan")),
    Ecosystem("dart", ("pubspec.yaml",), ("flutter ", "dart ")),
    Ecosystem("cmake", ("CMakeLists.txt",), ("cmake ",)),
)
_LANGUAGES = {
    "python": ("py", "ipynb"),
    "typescript": ("ts", "tsx", "mts"),
    "javascript": ("js", "jsx", "mjs", "cjs", "vue", "svelte"),
    "rust": ("rs",),
    "go": ("go",),
    "java": ("java",),
    "kotlin": ("kt",),
    "csharp": ("cs",),
    "ruby": ("rb",),
    "php": ("php",),
    "swift": ("swift",),
    "dart": ("dart",),
    "elixir": ("ex", "exs"),
    "scala": ("scala",),
    "c": ("c",),
    "cpp": ("cpp", "cc", "cxx", "hpp"),
    "terraform": ("tf",),
    "shell": ("sh",),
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
_ENDING = r"\.(gradle\.kts|\w++)\n"
_NPM_SCRIPT = r"npm run ([\w:-]*\w)(?!\S)"
_FOLDER_OR_FILE = r"(?:[\w.-]++/)++(?:[\w.-]*\.[a-z]\w*)?"
_NOT_IN_THE_TREE = ("..", "node_modules", "dist/", "build/", "target/")
_COMMANDS = tuple(command for ecosystem in _ECOSYSTEMS for command in ecosystem.commands)
_MOST_MANIFESTS = 12
_SAMPLED_FILES = 20_000
_MOST_REFERENCES = 200
_MOST_DEPENDENCIES = 200


def describe_repository(tree: Tree, guidance: list[tuple[str, Body]], **facts: Any) -> Repository:
    """`guidance` is the scope and body of each file of instructions."""
    folders = tree.folders
    visible = [folder for folder in folders if "/." not in folder and folder[:1] != "." and folders[folder]]
    names = _names_in(visible, folders)
    every_name = set(names)
    # What shows in the endings of names also shows in an even sample of a very large repository's folders.
    step = 1 + len(names) // _SAMPLED_FILES
    survey = _survey("\n".join(names if step == 1 else _names_in(sorted(visible)[::step], folders)))
    ecosystems = [ecosystem for ecosystem in _ECOSYSTEMS if _has_manifest(ecosystem, every_name, survey)]
    root = tree.entries("")
    at_root = [
        ecosystem for ecosystem in ecosystems if any(name.endswith(ecosystem.manifests) for name in root)
    ]
    # Every toolchain but npm builds and tests without being told how.
    is_conventional = "Makefile" in root or any(ecosystem.name != "node" for ecosystem in ecosystems)
    package = manifests.read_package(_text(tree, "package.json"))
    mentions = [(scope, mention) for scope, body in guidance for mention in body.mentions]
    references = dict(_commands(mentions, ecosystems, package)) | dict(_paths(mentions, tree, every_name))
    return Repository(
        languages=_languages(survey.endings),
        manifests=tuple(ecosystem.name for ecosystem in at_root or ecosystems),
        dependencies=_dependencies(tree),
        floating=package.floating,
        has_build=is_conventional or "build" in package.scripts,
        has_tests=survey.has_tests or not _TEST_FOLDERS.isdisjoint(every_name),
        has_test_command=is_conventional or "test" in package.scripts,
        has_ci=any(tree.find("", path) for path in _CI_FILES),
        has_readme=any(name.lower().startswith("readme") for name in root),
        has_licence=any(name.lower().startswith(("license", "licence", "copying")) for name in root),
        found=tuple(sorted(mask(name) for name, is_there in references.items() if is_there)),
        missing=tuple(sorted(mask(name) for name, is_there in references.items() if not is_there)),
        **facts,
    )


def _names_in(some: list[str], folders: dict[str, Entries]) -> list[str]:
    return list(chain.from_iterable(map(folders.__getitem__, some)))


@lru_cache(maxsize=2)
def _survey(names: str) -> _Survey:
    """Survey file names, one on each line. The next revision often has the same."""
    lines = f"\n{names}\n"
    return _Survey(Counter(re.findall(_ENDING, lines)), any(sign in lines for sign in _TEST_FILES))


def _has_manifest(ecosystem: Ecosystem, names: set[str], survey: _Survey) -> bool:
    endings = [manifest[1:] for manifest in ecosystem.manifests if manifest.startswith(".")]
    return not names.isdisjoint(ecosystem.manifests) or any(ending in survey.endings for ending in endings)


def _languages(endings: Counter[str]) -> tuple[str, ...]:
    """Name the languages with a tenth of the source files or more, the most used first."""
    files = {language: sum(endings[ending] for ending in known) for language, known in _LANGUAGES.items()}
    total = sum(files.values())
    common = [language for language, count in files.items() if count and count * 10 >= total]
    return tuple(sorted(common, key=lambda language: -files[language]))


def _text(tree: Tree, path: str) -> str:
    """Read a file that is no part of the harness, so that trouble with it stops nothing."""

    def read() -> str:
        found = tree.find("", path)
        try:
            return decode(tree.read(found.path)) if found and found.kind is FILE else ""
        except (UnreadableFileError, LimitError):
            return ""

    return tree.remember((_text, path), read)


def _dependencies(tree: Tree) -> tuple[str, ...]:
    """Name what the manifests nearest the root depend on. A workspace keeps them in its packages."""
    near = [below for folder in _subfolders(tree, "") for below in (folder, *_subfolders(tree, folder))]
    holders = [
        folder for folder in ("", *near) if not manifests.FORMATS.keys().isdisjoint(tree.folders[folder])
    ]
    holders.sort(key=lambda folder: (len(folder), folder))
    files = [
        (folder, name) for folder in holders for name in manifests.FORMATS if name in tree.folders[folder]
    ]
    names: set[str] = set()
    for folder, name in files[:_MOST_MANIFESTS]:
        names |= manifests.dependencies(name, _text(tree, join(folder, name)))
    return _masked(frozenset(names))


def _subfolders(tree: Tree, folder: str) -> list[str]:
    paths = (join(folder, name) for name, kind in tree.folders[folder].items() if kind is FOLDER)
    return [path for path in paths if path in tree.folders]


@lru_cache(maxsize=2)
def _masked(dependencies: frozenset[str]) -> tuple[str, ...]:
    return tuple(mask(name) for name in sorted(dependencies)[:_MOST_DEPENDENCIES])


def _commands(
    mentions: list[tuple[str, str]], ecosystems: list[Ecosystem], package: manifests.Package
) -> Iterator[tuple[str, bool]]:
    """Yield each toolchain and npm script that the instructions name, and whether it is there."""
    for scope, mention in mentions:
        if not mention.startswith(_COMMANDS):
            continue
        for ecosystem in _ECOSYSTEMS:
            if mention.startswith(ecosystem.commands):
                yield f"the {ecosystem.name} toolchain", ecosystem in ecosystems
        if not scope and (script := re.match(_NPM_SCRIPT, mention)):
            yield script[0], script[1] in package.scripts


def _paths(mentions: list[tuple[str, str]], tree: Tree, names: set[str]) -> Iterator[tuple[str, bool]]:
    """Yield each path that the instructions name, and whether it is there, if only in another folder."""
    with_a_slash = dict.fromkeys(mention for mention in mentions if "/" in mention[1])
    paths = [(scope, path) for scope, path in with_a_slash if re.fullmatch(_FOLDER_OR_FILE, path)]
    for scope, path in paths[:_MOST_REFERENCES]:
        if not path.startswith(_NOT_IN_THE_TREE):
            name = posixpath.basename(path.rstrip("/"))
            yield path, name in names or bool(tree.find("", path) or tree.find(scope, path))
