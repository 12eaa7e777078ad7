"""Each score moves in the obvious direction, and each label follows the harness's own words."""

import pytest

import homolog

BASE = {"CLAUDE.md": "# Orders\nSee `src/orders.py`.\n", "src/orders.py": ""}
SETTINGS = ".claude/settings.json"


def fields(root):
    fingerprint = homolog.audit(root).harness.fingerprint
    return {**fingerprint.genome, **fingerprint.score}


@pytest.mark.parametrize(
    ("field", "rises", "files"),
    [
        ("harnessFit", False, {"src/orders.py": None}),
        ("harnessFit", False, {"AGENTS.md": "Run `cargo test` and `npm run lint`."}),
        (
            "harnessFit",
            True,
            {"AGENTS.md": "Run `npm run lint`.", "package.json": {"scripts": {"lint": "x"}}},
        ),
        ("harnessFit", False, {"AGENTS.md": "See `config/app.json`."}),
        ("compileConfidence", False, {".mcp.json": "{"}),
        ("taskCoverage", True, {".claude/commands/release.md": "Tag it."}),
        ("toolSafety", True, {SETTINGS: {"permissions": {"deny": ["Read(.env)"]}}}),
        ("toolSafety", False, {SETTINGS: {"permissions": {"allow": ["Bash(git push *)"]}}}),
        ("risk_score", True, {SETTINGS: {"permissions": {"defaultMode": "bypassPermissions"}}}),
        ("memoryUsefulness", True, {"CLAUDE.md": BASE["CLAUDE.md"] + "More words. " * 100}),
        ("estCostPerRunUsd", True, {".mcp.json": {"mcpServers": {"db": {"command": "db"}}}}),
        ("test_confidence", True, {"tests/test_orders.py": ""}),
        ("publish_readiness", True, {"pyproject.toml": ""}),
    ],
)
def test_direction(make_harness, field, rises, files):
    before, after = fields(make_harness(BASE))[field], fields(make_harness(BASE | files))[field]
    assert after > before if rises else after < before


def test_instructions_too_long_to_use_score_lower(make_harness):
    usable, bloated = (fields(make_harness({"CLAUDE.md": "word " * size})) for size in (500, 20_000))
    assert bloated["memoryUsefulness"] < usable["memoryUsefulness"]


@pytest.mark.parametrize(
    ("field", "value", "files"),
    [
        ("archetype", "devops-harness", {"CLAUDE.md": "We deploy to Kubernetes with Terraform."}),
        ("archetype", "consulting-harness", {"CLAUDE.md": "Answer each customer's ticket."}),
        ("template", "custom", {}),
        ("template", "spec-kit", {".github/prompts/speckit.plan.prompt.md": "Plan."}),
        ("template", "vertical:x", {".harness/manifest.json": {"template": "vertical:x"}}),
        (
            "repo_type",
            "rust_node_ci_polyglot",
            {"Cargo.toml": "", "package.json": {}, ".github/workflows/a.yml": ""},
        ),
        (
            "mcp_surface",
            "remote",
            {".mcp.json": {"mcpServers": {"db": {"type": "http", "url": "https://a"}}}},
        ),
        ("recommendedMode", "CLI", {}),
    ],
)
def test_labels(make_harness, field, value, files):
    assert fields(make_harness(BASE | files, name="legal-kubernetes"))[field] == value


def test_dependencies_come_from_a_workspaces_packages_too(make_harness):
    files = {
        "package.json": {"name": "root", "devDependencies": {"turbo": "1"}},
        "crates/core/Cargo.toml": '[package]\nname = "core"\n\n[dependencies]\nserde = "1"\n',
        "api/pyproject.toml": '[project]\ndependencies = ["httpx[http2]>=0.27"]\n',
        "Gemfile": 'gem "rails"\n',
    }
    repository = homolog.audit(make_harness(BASE | files)).harness.inventory.repository
    assert repository.dependencies == ("httpx", "rails", "serde", "turbo")
