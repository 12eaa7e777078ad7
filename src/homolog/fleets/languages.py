"""The words by which prompts speak of programming languages."""

from typing import NamedTuple


class _Words(NamedTuple):
    names: tuple[str, ...]  # A prompt that has one of these in its purpose is about the language.
    others: tuple[str, ...] = ()  # Everyday tools and the like, which only help a search.


_LANGUAGES = {
    "python": _Words(
        names=("python", "pythonic"),
        others=("pytest", "pyproject", "ruff", "mypy", "uv", "django", "fastapi"),
    ),
    "typescript": _Words(
        names=("typescript", "ts"), others=("tsc", "npm", "pnpm", "bun", "eslint", "vitest", "jest")
    ),
    "javascript": _Words(
        names=("javascript", "js"), others=("npm", "pnpm", "bun", "eslint", "vitest", "jest")
    ),
    "rust": _Words(names=("rust", "rustc"), others=("cargo", "clippy", "crate")),
    "go": _Words(names=("go", "golang"), others=("gofmt", "golangci", "goroutine")),
    "java": _Words(names=("java", "jvm"), others=("gradle", "gradlew", "maven", "junit")),
    "kotlin": _Words(names=("kotlin", "jvm"), others=("gradle", "gradlew", "ktlint")),
    "csharp": _Words(names=("csharp", "dotnet"), others=("csproj", "nuget", "xunit")),
    "ruby": _Words(names=("ruby", "rails"), others=("rspec", "rubocop", "gemfile")),
    "php": _Words(names=("php", "laravel"), others=("composer", "phpunit", "artisan")),
    "swift": _Words(names=("swift", "swiftui"), others=("xcode", "swiftlint")),
    "dart": _Words(names=("dart", "flutter"), others=("pubspec",)),
    "elixir": _Words(names=("elixir", "phoenix"), others=("ecto",)),
    "scala": _Words(names=("scala", "sbt")),
    "c": _Words(names=("clang", "gcc"), others=("cmake", "valgrind")),
    "cpp": _Words(names=("cpp", "cxx"), others=("cmake", "clang")),
    "terraform": _Words(names=("terraform", "opentofu"), others=("tflint", "hcl")),
    "shell": _Words(names=("shellcheck", "posix"), others=("bash",)),
}
_TOO_COMMON = {"go"}  # As a word of English, it names no language.

_RELATED = ({"typescript", "javascript"}, {"java", "kotlin"}, {"c", "cpp"})
_CLOSENESS_OF_RELATED = 0.7  # They share their tools, so most of a harness carries over.


def language_words(language: str) -> list[str]:
    """List the words to search for, to find harnesses for a language."""
    if language not in _LANGUAGES:
        return language.split()
    return [*_LANGUAGES[language].names, *_LANGUAGES[language].others]


def languages_named(said: set[str]) -> list[str]:
    """List the languages that some words name."""
    telling = said - _TOO_COMMON
    return [language for language, words in _LANGUAGES.items() if telling.intersection(words.names)]


def closeness(a: str, b: str) -> float:
    """Say how well a harness for one language suits the other, from 0 to 1."""
    if a == b:
        return 1.0
    if {a, b} in _RELATED:
        return _CLOSENESS_OF_RELATED
    return 0.0
