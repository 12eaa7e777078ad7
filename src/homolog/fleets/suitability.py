"""How well a harness would suit a repository or a description, from 0 to 1, and why."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from homolog.fleets.purpose import telling_words
from homolog.model.harness import Harness
from homolog.model.inventory import Inventory, Repository
from homolog.model.items import Prompt
from homolog.model.severity import Severity
from homolog.text.terms import stem, words

# The language alone counts for more than the description, however sound or unsound the two harnesses are.
WEIGHTS = {"language": 0.5, "dependencies": 0.15, "subject": 0.15, "description": 0.3}
LEVELS = {"high": 0.7, "medium": 0.35, "low": 0.0}

_CONVINCING = 0.3  # A plugin's own summary gets this score or more from a search, three times in four.
_PORTABLE = 0.4  # What a harness that belongs to no language is worth to any. One about it is worth double.
_LEAN = 25  # Each part past about this many is more to review and to keep up.
_NAMED = 4

# The words by which prompts speak of a language. The first two name it, and the rest are its everyday tools.
_SPOKEN = {
    "python": "python pythonic pytest pyproject ruff mypy uv django fastapi",
    "typescript": "typescript ts tsc npm pnpm bun eslint vitest jest",
    "javascript": "javascript js npm pnpm bun eslint vitest jest",
    "rust": "rust rustc cargo clippy crate",
    "go": "go golang gofmt golangci goroutine",
    "java": "java jvm gradle gradlew maven junit",
    "kotlin": "kotlin jvm gradle gradlew ktlint",
    "csharp": "csharp dotnet csproj nuget xunit",
    "ruby": "ruby rails rspec rubocop gemfile",
    "php": "php laravel composer phpunit artisan",
    "swift": "swift swiftui xcode swiftlint",
    "dart": "dart flutter pubspec",
    "elixir": "elixir phoenix ecto",
    "scala": "scala sbt",
    "c": "clang gcc cmake valgrind",
    "cpp": "cpp cxx cmake clang",
    "terraform": "terraform opentofu tflint hcl",
    "shell": "shellcheck posix bash",
}
_KIN = ({"typescript", "javascript"}, {"java", "kotlin"}, {"c", "cpp"})


class Wish(NamedTuple):
    """What a harness is wanted for."""

    repository: Repository | None
    description: list[str]  # Its telling words.


class Found(NamedTuple):
    """The scores that the store's searches gave a harness."""

    subject: float = 0.0
    description: float = 0.0
    shared: tuple[str, ...] = ()  # What the search by subject found in common.


class Suitability(NamedTuple):
    confidence: float
    signals: dict[str, float]  # Those of WEIGHTS that apply, and "soundness", which scales their mean.
    why: list[str]


def level(confidence: float) -> str:
    return next(name for name, floor in LEVELS.items() if confidence >= floor)


def language_words(language: str) -> list[str]:
    return _SPOKEN.get(language, language).split()


def suitability(wish: Wish, harness: Harness, inventory: Inventory, found: Found) -> Suitability:
    signals: dict[str, tuple[float, str]] = {}
    said = {word for p in inventory.prompts for word in words(_purpose(p))}
    if (ours := wish.repository) is not None:
        if ours.languages:
            signals["language"] = _language(ours, inventory.repository, said)
            signals["dependencies"] = _dependencies(ours, inventory, said)
        near = min(1, found.subject / _CONVINCING)
        signals["subject"] = near, "; ".join(f"shared {what}" for what in found.shared if near >= 0.25)
    if wish.description:
        signals["description"] = _description(wish.description, found, [*said, *inventory.wording.terms])
    weights = {name: WEIGHTS[name] for name in signals}
    if "language" not in weights and "subject" in weights:  # Then its text is all the evidence there is.
        weights["subject"] = WEIGHTS["language"]
    mean = sum(weights[name] * value for name, (value, _) in signals.items()) / sum(weights.values())
    signals["soundness"] = _soundness(harness, inventory)
    return Suitability(
        round(mean * signals["soundness"][0], 4),
        {name: round(value, 4) for name, (value, _) in signals.items()},
        [reason for _, reason in signals.values() if reason],
    )


def foreign_language(prompt: Prompt, languages: Iterable[str]) -> str | None:
    """Name the language that a prompt is about, if it is about none of these."""
    spoken = _spoken(set(words(_purpose(prompt))))
    return None if any(_closeness(a, b) for a in spoken for b in languages) else next(iter(spoken), None)


def _purpose(prompt: Prompt) -> str:
    return " ".join((prompt.name, prompt.description, *prompt.titles[:1]))


def _spoken(said: set[str]) -> list[str]:
    """List the languages that some words name. "go" is too common a word to count."""
    return [language for language in _SPOKEN if (said - {"go"}).intersection(language_words(language)[:2])]


def _closeness(a: str, b: str) -> float:
    return 1.0 if a == b else 0.7 * ({a, b} in _KIN)


def _language(ours: Repository, theirs: Repository, said: set[str]) -> tuple[float, str]:
    main = ours.languages[0]
    # The code in a plugin or a generated template is its own machinery, not what it works on.
    if theirs.plugin or theirs.template or not theirs.languages:
        spoken = _spoken(said)
        if main in spoken:
            return _PORTABLE * (1 + 1 / len(spoken)), f"speaks of {main}, the repository's main language"
        if spoken and not set(spoken) & set(ours.languages):
            return _PORTABLE / 4, f"speaks of {spoken[0]}, not {main}"
        return _PORTABLE, "tied to no one language"
    if theirs.languages[0] == main:
        both = [language for language in ours.languages if language in theirs.languages]
        share = len(both) / len({*ours.languages, *theirs.languages})
        return 0.9 + 0.1 * share, f"written for {' and '.join(both)}, like the repository"
    closeness = max(
        _closeness(a, b) / (1 + i + j)
        for i, a in enumerate(ours.languages)
        for j, b in enumerate(theirs.languages)
    )
    return 0.8 * closeness, f"written for {theirs.languages[0]}, not {main}"


def _dependencies(ours: Repository, theirs: Inventory, said: set[str]) -> tuple[float, str]:
    """Count the dependencies that its own project has too, or that its prompts are about."""
    others = set(theirs.repository.dependencies)
    shared = [name for name in ours.dependencies if name in others or name.lower() in said]
    if not shared:
        return 0.0, ""
    cosine = len(shared) / math.sqrt(len(ours.dependencies) * len(others.union(shared)))
    return math.sqrt(cosine), f"dependencies in common: {_listed(sorted(shared, key=lambda n: '/' in n))}"


def _description(wanted: list[str], found: Found, known: list[str]) -> tuple[float, str]:
    """One word in common is a coincidence, so the search's score is scaled by the share of words found."""
    stems = set(map(stem, known))
    present = [word for word in wanted if stem(word) in stems]
    if not present:
        return 0.0, "has none of the description's words"
    absent = [word for word in wanted if stem(word) not in stems]
    reason = f"matches the description on {_listed(present)}" + f"; lacks {_listed(absent)}" * bool(absent)
    return min(1, found.description / _CONVINCING) * math.sqrt(len(present) / len(wanted)), reason


def _soundness(harness: Harness, inventory: Inventory) -> tuple[float, str]:
    """Take off up to 30% for a harness that is risky, out of date, thin or bloated."""
    parts = len({prompt.role for prompt in inventory.invocable})
    worst = harness.worst or Severity.CLEAN
    repository = inventory.repository
    stale = len(repository.missing) / (len(repository.missing) + len(repository.found) + 1)
    flaws = {
        f"has {worst} findings; audit it first": 0.12
        if worst >= Severity.HIGH
        else 0.04 * (worst >= Severity.MEDIUM),
        "names paths and commands that its own project lacks": 0.06 * stale,
        "has no agents, skills or commands": 0.04 * (not parts),
        f"is large, with {parts} agents, skills and commands": 0.12
        * min(1, math.log10(max(parts / _LEAN, 1))),
    }
    return 1 - sum(flaws.values()), "; ".join(flaw for flaw, cost in flaws.items() if cost >= 0.04)


def description_words(text: str) -> list[str]:
    """Return the words of a request that say what is wanted, each once."""
    wanted = [word for word in telling_words(text) if word not in ("me", "agent", "harness", "please")]
    return list({stem(word): word for word in wanted or words(text)}.values())


def _listed(names: list[str]) -> str:
    rest = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {rest} more" * (rest > 0)
