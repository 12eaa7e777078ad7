import json

import pytest

import homolog

LOW, HIGH = ("unpinned-deps", "low"), ("unrestricted-bash-allow", "high")
DAY = 86400


@pytest.fixture
def saved(tmp_path, write_files):
    return lambda name, content: write_files(tmp_path, {name: content}) / name


@pytest.fixture
def imported(saved, ruflo_audit, bot):
    """Import two of ruflo's audits of the bot, and return their keys."""
    audits = {"audit-1": ruflo_audit(LOW, folder=bot), "audit-2": ruflo_audit(HIGH, LOW, folder=bot, day=2)}
    entries = [
        {"key": k, "namespace": "metaharness-audit", "value": json.dumps(v)} for k, v in audits.items()
    ]
    assert not homolog.index(
        saved("export.json", {"schema": "ruflo-memory-export/v1", "entries": entries})
    ).failed
    return list(audits)


def test_similarity_has_ruflos_keys(metaharness, saved, fingerprints):
    a, b = (saved(f"{name}.json", fingerprints[name]) for name in ("legal", "support"))

    plain = metaharness("similarity", "--a", a, "--b", b, "--b-key", "outranked")
    gated = metaharness("similarity", "--a", a, "--b", b, "--per-dimension", "--alert-below", "0.9")
    missing = metaharness("similarity", "--a", a, "--b", "missing.json")

    assert (plain.status, plain.json["overall"], plain.json["inputs"]) == (
        0,
        0.8296,
        {"a": str(a), "b": str(b)},
    )
    assert "perDimension" not in plain.json
    assert (gated.status, len(gated.json["perDimension"])) == (1, 14)
    assert gated.json["alert"] == {
        "threshold": 0.9,
        "triggered": True,
        "reason": "overall 0.8296 < threshold 0.9",
    }
    assert missing.status == 2
    assert {"degraded", "reason", "adr", "skill", "generatedAt"} <= missing.json.keys()


def test_stored_audit_scores_1_against_itself(metaharness, bot):
    key = metaharness("oia-audit", "--path", bot).json["persisted"]["key"]
    answer = metaharness("similarity", "--a-key", key, "--b-key", key).json
    assert (answer["overall"], answer["inputs"]["a"]) == (1, f"mem:{key}")


def test_audit_list_filters_by_age_and_lists_only_audits(metaharness, bot, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    homolog.index(bot)
    for day in range(25):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1_700_000_000 + day * DAY))
        metaharness("oia-audit", "--path", bot)
    assert metaharness("oia-audit", "--path", bot, "--dry-run").json["persisted"] is None

    def counts(*flags):
        answer = metaharness("audit-list", *flags).json
        return answer["totalInNamespace"], answer["matchedSinceFilter"], len(answer["records"])

    assert counts() == (25, 25, 20)
    assert counts("--limit", "30") == (25, 25, 25)
    assert counts("--since", "1w", "--limit", "3") == (25, 8, 3)
    assert counts("--since", "36h") == (25, 2, 2)
    assert metaharness("audit-list").json["records"][0]["key"] == "audit-2023-12-08T22-13-20-000Z"


def test_audit_trend_of_ruflos_audits(metaharness, saved, ruflo_audit):
    before, after = saved("a.json", ruflo_audit(LOW)), saved("b.json", ruflo_audit(HIGH, LOW))
    pair = ("--baseline", before, "--current", after)

    outcome = metaharness("audit-trend", *pair, "--alert-on-worsening")

    delta = outcome.json["delta"]
    assert (outcome.status, outcome.json["alert"]["reasons"]) == (1, ["composite worst low → high"])
    assert delta["worst"] == {"baseline": "low", "current": "high", "rankDelta": 2, "verdict": "worsened"}
    assert delta["findings"]["introduced"] == ruflo_audit(HIGH)["components"]["mcpScan"]["json"]["findings"]
    assert delta["components"]["mcpScan"] == {"label": "mcp-scan", "delta": "exit code 0 → 1"}
    assert delta["structuralDistance"]["overall"] == 1
    assert metaharness("audit-trend", *pair).status == 0
    assert metaharness("audit-trend", *pair, "--alert-on-distance-below", "0.5").status == 1
    back = metaharness("audit-trend", "--baseline", after, "--current", before, "--alert-on-worsening")
    assert (back.status, back.json["delta"]["findings"]["clearedCount"]) == (0, 1)


def test_audit_without_a_fingerprint_has_a_trend_but_passes_no_gate_on_it(metaharness, saved, ruflo_audit):
    old = saved("old.json", {**ruflo_audit(LOW), "fingerprint": None})
    pair = ("--baseline", old, "--current", saved("new.json", ruflo_audit(LOW)))

    assert metaharness("audit-trend", *pair).json["delta"]["structuralDistance"]["verdict"] == "unavailable"
    assert metaharness("audit-trend", *pair, "--alert-on-distance-below", "0.9").status == 2


@pytest.mark.parametrize("content", ["[]", "{", '{"composite": 5}', '{"genome": {"repo_type": "node"}}'])
def test_file_that_is_no_audit_is_an_error(metaharness, saved, content):
    file = saved("bad.json", content)
    assert metaharness("audit-trend", "--baseline", file, "--current", file).status == 2


def test_second_finding_with_the_same_id_is_new(metaharness, bot, set_rules):
    keys = []
    for allow in (["Bash(curl *)"], ["Bash(curl *)", "Bash(wget *)"]):
        keys.append(metaharness("oia-audit", "--path", set_rules(bot, allow)).json["persisted"]["key"])

    delta = metaharness("audit-trend", "--baseline-key", keys[0], "--current-key", keys[1]).json["delta"]

    [found] = delta["findings"]["introduced"]
    assert (found["id"], "wget" in found["title"]) == ("risky-bash-allow", True)


def test_imported_audit_is_listed_compared_and_searched(metaharness, imported, fingerprints):
    listed = metaharness("audit-list").json["records"]
    trend = metaharness("audit-trend", "--baseline-key", imported[0], "--current-key", imported[1]).json

    assert [(row["key"], row["worst"], row["mcpWorst"]) for row in listed] == [
        ("audit-2", "high", "high"),
        ("audit-1", "low", "low"),
    ]
    assert trend["delta"]["worst"]["verdict"] == "worsened"
    assert metaharness("similarity", "--a-key", imported[0], "--b-key", imported[1]).json["overall"] == 1
    assert homolog.search(fingerprints["support"]).results[0].key == "audit-2"


def test_imported_baseline_says_how_to_take_a_new_one(metaharness, imported, bot):
    for flags in ((), ("--baseline-key", imported[0])):
        outcome = metaharness("drift-from-history", "--path", bot, *flags)
        assert outcome.status == 2
        assert "the producers differ" in outcome.json["error"]
        assert f"homolog metaharness oia-audit --path {bot}" in outcome.err

    key = metaharness("oia-audit", "--path", bot).json["persisted"]["key"]

    assert metaharness("drift-from-history", "--path", bot).status == 0
    assert metaharness("audit-trend", "--baseline-key", imported[0], "--current-key", key).status == 2


def test_baseline_comes_from_the_same_repository(metaharness, bot, make_harness, monkeypatch):
    other = make_harness({"CLAUDE.md": "Another project of the same name."}, "elsewhere/bot")
    key = metaharness("oia-audit", "--path", bot).json["persisted"]["key"]
    assert "take a new baseline" in metaharness("drift-from-history", "--path", other).json["error"]
    metaharness("oia-audit", "--path", other)
    monkeypatch.chdir(bot)

    outcome = metaharness("drift-from-history")

    assert (outcome.status, outcome.json["baseline"]["key"]) == (0, key)
    assert metaharness("drift-from-history").json["baseline"]["key"] == outcome.json["persisted"]["key"]


def test_baseline_since_leaves_out_older_audits(metaharness, bot, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1000 * DAY))
    metaharness("oia-audit", "--path", bot)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1003 * DAY))
    assert metaharness("drift-from-history", "--path", bot, "--baseline-since", "2d").status == 2
    assert metaharness("drift-from-history", "--path", bot, "--baseline-since", "1w").status == 0


def test_failing_run_never_becomes_the_baseline(metaharness, bot, set_rules):
    metaharness("oia-audit", "--path", bot)
    set_rules(bot, allow=["Bash(*)"])
    homolog.index(bot)

    runs = [metaharness("drift-from-history", "--path", bot, "--alert-on-new-severity", "high") for _ in "12"]

    assert [(run.status, run.json["persisted"]) for run in runs] == [(1, None), (1, None)]
    assert [found["id"] for found in runs[1].json["alert"]["elevatedFindings"]] == [HIGH[0]]
    assert metaharness("audit-list").json["totalInNamespace"] == 1


@pytest.mark.parametrize("form", ["stored", "oia-audit", "audit"])
def test_fails_on_what_only_drift_sees(metaharness, cli, bot, set_rules, saved, form):
    printed = (
        metaharness("oia-audit", "--path", bot) if form != "audit" else cli("audit", bot, "--format=json")
    )
    flags = () if form == "stored" else ("--baseline-file", saved("baseline.json", printed.out))
    assert metaharness("drift-from-history", "--path", bot, *flags, "--dry-run").status == 0
    set_rules(bot, deny=["Read(./.env)"])

    outcome = metaharness("drift-from-history", "--path", bot, *flags)

    drift = outcome.json["drift"]
    assert (drift["worst"]["verdict"], drift["structuralDistance"]["verdict"]) == (
        "unchanged",
        "near-identical",
    )
    assert outcome.status == 1
    assert "git push" in outcome.json["alert"]["reason"]
    assert "git push" in cli("metaharness", "drift-from-history", "--path", bot, *flags).out


def test_baseline_without_its_inventory_passes_nothing(metaharness, bot, saved):
    record = metaharness("oia-audit", "--path", bot).json
    del record["homolog"]
    outcome = metaharness("drift-from-history", "--path", bot, "--baseline-file", saved("b.json", record))
    assert (outcome.status, "lacks the inventory" in outcome.err) == (2, True)
