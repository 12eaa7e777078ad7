"""The fields that describe the repository, in the vocabulary of ADR-152's first implementation."""

from homolog.model.inventory import Inventory, Repository
from homolog.score.signal import Points, Signal, out_of_1

_ECOSYSTEMS = ("rust", "node", "python", "go")


def repo_type(inventory: Inventory) -> Signal:
    repository = inventory.repository
    found = [name for name in _ECOSYSTEMS if name in repository.manifests]
    words = found.copy() if found else ["unknown"]
    if inventory.servers:
        words.append("mcp")
    if repository.has_ci:
        words.append("ci")
    if "rust" in found and "node" in found:
        words.append("polyglot")
    return Signal("_".join(words), [f"manifests: {', '.join(repository.manifests) or 'none'}"])


def test_confidence(repository: Repository) -> Signal:
    points = []
    if repository.has_tests:
        points.append(Points(0.5, "has tests"))
        if repository.has_test_command:
            points.append(Points(0.2, "a command runs them"))
        if repository.has_ci:
            points.append(Points(0.3, "has CI"))
    elif repository.has_ci:
        # With no tests to run, CI can still build and lint.
        points.append(Points(0.1, "has CI"))
    return out_of_1(points)


def publish_readiness(repository: Repository) -> Signal:
    points = []
    if repository.manifests or repository.plugin:
        points.append(Points(0.3, "has a manifest"))
    if repository.has_build:
        points.append(Points(0.2, "can be built"))
    if repository.has_test_command:
        points.append(Points(0.15, "has a test command"))
    if repository.has_ci:
        points.append(Points(0.2, "has CI"))
    if repository.has_readme:
        points.append(Points(0.1, "has a README"))
    if repository.has_licence:
        points.append(Points(0.05, "has a licence"))
    return out_of_1(points)
