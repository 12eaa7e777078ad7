"""The fields that describe the repository, in the vocabulary of ADR-152's first implementation."""

from homolog.model.inventory import Inventory, Repository
from homolog.score.signal import Signal, tally

_ECOSYSTEMS = ("rust", "node", "python", "go")


def repo_type(inventory: Inventory) -> Signal:
    repository = inventory.repository
    found = [name for name in _ECOSYSTEMS if name in repository.manifests]
    marks = {
        "mcp": inventory.servers,
        "ci": repository.has_ci,
        "polyglot": "rust" in found and "node" in found,
    }
    value = "_".join([*(found or ["unknown"]), *(mark for mark, present in marks.items() if present)])
    return Signal(value, [f"manifests: {', '.join(repository.manifests) or 'none'}"])


def test_confidence(repository: Repository) -> Signal:
    points = [
        (0.5 * repository.has_tests, "has tests"),
        (0.2 * (repository.has_tests and repository.has_test_command), "a command runs them"),
        ((0.3 if repository.has_tests else 0.1) * repository.has_ci, "has CI"),
    ]
    return tally(points, top=1)


def publish_readiness(repository: Repository) -> Signal:
    points = [
        (0.3 * bool(repository.manifests or repository.plugin), "has a manifest"),
        (0.2 * repository.has_build, "can be built"),
        (0.15 * repository.has_test_command, "has a test command"),
        (0.2 * repository.has_ci, "has CI"),
        (0.1 * repository.has_readme, "has a README"),
        (0.05 * repository.has_licence, "has a licence"),
    ]
    return tally(points, top=1)
