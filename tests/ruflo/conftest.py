import pytest

POLICY = {
    "defaultDeny": True,
    "requireApprovalForDangerous": True,
    "toolTimeoutMs": 30000,
    "maxToolCallsPerTurn": 8,
    "auditLog": True,
}


@pytest.fixture
def metaharness(cli):
    return lambda *words: cli("metaharness", *words, "--format", "json")


@pytest.fixture
def set_rules(write_files):
    def write(folder, allow=("Bash(npm test)",), deny=("Read(./.env)", "Bash(git push *)")):
        rules = {"allow": list(allow), "deny": list(deny)}
        return write_files(folder, {".claude/settings.json": {"permissions": rules}})

    return write


@pytest.fixture
def bot(make_harness, set_rules):
    """A scaffolded harness whose one finding is low."""
    files = {
        "CLAUDE.md": "# Bot\n\nAnswer questions about contracts, and run `npm test` before a commit.\n",
        ".harness/mcp-policy.json": POLICY,
        "package.json": {"scripts": {"test": "vitest"}, "dependencies": {"left-pad": "^1.0.0"}},
    }
    return set_rules(make_harness(files, "bot"))


@pytest.fixture
def ruflo_audit(fingerprints):
    """Build an audit record as ruflo stores it, from (id, severity) pairs, the worst first."""

    def build(*findings, folder="/srv/bot", day=1):
        worst = findings[0][1]
        listed = [
            {"id": id, "severity": level, "title": f"Found {id}", "detail": "Mend it."}
            for id, level in findings
        ]
        return {
            "path": ".",
            "startedAt": f"2024-03-0{day}T10:00:00.000Z",
            "finishedAt": f"2024-03-0{day}T10:00:01.000Z",
            "composite": {"worst": worst, "threatModelWorst": worst, "mcpScanWorst": worst},
            "components": {
                "oiaManifest": {"exitCode": 0, "degraded": False},
                "threatModel": {"exitCode": 0, "degraded": False},
                "mcpScan": {
                    "exitCode": int(worst == "high"),
                    "degraded": False,
                    "json": {"dir": str(folder), "findings": listed},
                },
            },
            "fingerprint": fingerprints["legal"],
        }

    return build
