import pytest

import homolog
from homolog.ruflo.commands import COMMANDS

SCANS = ("genome", "score", "mcp-scan", "threat-model", "oia-audit")
KEYS = {
    "genome": "repo_type agent_topology risk_score mcp_surface test_confidence publish_readiness path "
    "durationMs generatedAt verdict verdictExitCode",
    "score": "schema repo harnessFit compileConfidence taskCoverage toolSafety memoryUsefulness "
    "estCostPerRunUsd recommendedMode archetype template scaffoldReady hardConstraints "
    "generatedAt durationMs",
    "mcp-scan": "dir mcpEnabled findings worst summary rawStdout durationMs alert generatedAt",
    "threat-model": "schema generatedAt dir mcpInUse allowedTools deniedTools dangerousPermissions "
    "secretsReachable networkAccess shellAccess fileWrite policyDefaultDeny auditLog findings worst verdict "
    "exitCode durationMs alert",
    "oia-audit": "path startedAt finishedAt timing composite components fingerprint alert persisted",
}


@pytest.mark.parametrize("command", SCANS)
def test_scan_prints_ruflos_keys_and_by_default_a_table(metaharness, cli, bot, command):
    outcome = metaharness(command, "--path", bot)
    assert outcome.status == 0
    assert set(KEYS[command].split()) <= outcome.json.keys()
    assert cli("metaharness", command, "--path", bot).out.startswith(f"### {command}\n\n| Field | Value |")


def test_genome_and_score_are_the_audits_and_compare_as_homologs(metaharness, bot):
    parts = {name: metaharness(name, "--path", bot).json for name in ("genome", "score")}

    result = homolog.similarity(parts, bot)

    assert (result.overall, result.degraded) == (1, False)
    assert parts["score"]["scaffoldReady"] is parts["score"]["hardConstraints"] is None


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("genome --alert-on-risk-above 0", 1),
        ("genome --alert-on-risk-above 0.9", 0),
        ("score --alert-on-fit-below 100", 1),
        ("score --alert-on-fit-below=1", 0),
        ("mcp-scan --fail-on LOW", 1),
        ("mcp-scan --fail-on medium", 0),
        ("threat-model --fail-on low", 1),
        ("threat-model --fail-on clean", 0),
        ("oia-audit --alert-on-worst low", 1),
        ("oia-audit --alert-on-worst warn", 0),
    ],
)
def test_alert_sets_the_exit_status(metaharness, bot, words, status):
    outcome = metaharness(*words.split(), "--path", bot)
    assert (outcome.status, outcome.json["alert"]["triggered"]) == (status, bool(status))


def test_open_shell_has_ruflos_id_and_a_verdict_that_agrees_with_it(metaharness, bot, set_rules):
    before = metaharness("threat-model", "--path", bot).json
    set_rules(bot, allow=["Bash(*)"])
    scan, after = (metaharness(name, "--path", bot) for name in ("mcp-scan", "threat-model"))

    assert (scan.status, after.status, scan.json["alert"]["offendingCount"]) == (1, 1, 1)
    assert [found["id"] for found in scan.json["findings"]] == ["unrestricted-bash-allow", "unpinned-deps"]
    fields = ("shellAccess", "networkAccess", "secretsReachable", "verdict", "exitCode", "policyDefaultDeny")
    assert [before[field] for field in fields] == [False, False, False, "clean", 0, True]
    assert [after.json[field] for field in fields] == [True, True, True, "high", 2, True]


def test_repository_without_a_harness_is_described(metaharness, make_harness):
    folder = make_harness({"go.mod": "module example.com/x\n"})
    assert metaharness("genome", "--path", folder).json["repo_type"] == "go"
    threats = metaharness("threat-model", "--path", folder).json
    assert (threats["mcpInUse"], threats["auditLog"], threats["findings"]) == (False, None, [])


def test_score_of_an_empty_folder_is_an_error(metaharness, make_harness):
    assert metaharness("score", "--path", make_harness({})).status == 2


@pytest.mark.parametrize("command", [*SCANS, "drift-from-history"])
def test_missing_folder_is_an_error(metaharness, tmp_path, command):
    outcome = metaharness(command, "--path", tmp_path / "nowhere")
    assert (outcome.status, outcome.json["degraded"]) == (2, True)
    assert "no such folder" in outcome.err


@pytest.mark.parametrize("command", COMMANDS)
def test_unknown_flag_is_an_error(metaharness, command):
    outcome = metaharness(command, "--fail-onn", "high")
    assert outcome.status == 2
    assert "unknown flag --fail-onn" in outcome.err


@pytest.mark.parametrize(
    "words",
    [
        "genome --alert-on-risk-above 40",
        "score --alert-on-fit-below nan",
        "mcp-scan --fail-on clean",
        "threat-model --fail-on severe",
        "oia-audit --alert-on-worst=",
        "audit-list --limit 0",
        "audit-list --since 7",
        "audit-trend",
        "drift-from-history --threshold 95",
        "similarity",
        "mint",
    ],
)
def test_bad_value_is_one_line_and_exit_2(cli, words):
    status, out, error = cli("metaharness", *words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)


def test_help_lists_the_nine(cli):
    status, out, _ = cli("metaharness", "--help")
    assert status == 0
    assert all(f"  {name} " in out for name in COMMANDS)


def test_secret_reaches_neither_the_output_nor_the_store(metaharness, bot, set_rules, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    set_rules(bot, allow=[f"Bash(curl -H 'Authorization: Bearer {token}' *)"])

    outcome = metaharness("oia-audit", "--path", bot, "--store", tmp_path / "s.db")

    assert "literal-secret" in outcome.out
    assert token not in outcome.out
    assert token.encode() not in (tmp_path / "s.db").read_bytes()
