import json

import pytest

from homolog.ruflo.tools import TOOLS

KEY = "audit-2023-11-14T22-13-20-000Z"
ARGUMENTS = {
    "similarity": "aFile bFile aKey bKey perDimension alertBelow",
    "genome": "path alertOnRiskAbove",
    "score": "path alertOnFitBelow",
    "mcp_scan": "path failOn",
    "threat_model": "path failOn",
    "oia_audit": "path dryRun alertOnWorst",
    "audit_list": "limit since",
    "audit_trend": "baselineKey currentKey baselineFile currentFile alertOnWorsening alertOnDistanceBelow",
    "drift_from_history": "path baselineSince baselineKey baselineFile threshold alertOnNewSeverity dryRun",
}


@pytest.fixture(scope="module")
def server(connect, root, store):
    with connect("--ruflo", "--store", store, cwd=root) as session:
        assert session.answer("metaharness_oia_audit", path="billing-api")["data"]["persisted"]["key"] == KEY
        yield session


def test_nine_tools_take_ruflos_arguments_and_require_none(server):
    tools = server.tools
    taken = {name: set(tool.input_schema["properties"]) for name, tool in tools.items()}
    assert taken == {f"metaharness_{name}": set(words.split()) for name, words in ARGUMENTS.items()}
    assert not any(tool.input_schema.get("required") for tool in tools.values())
    writers = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
    assert writers == ["metaharness_oia_audit", "metaharness_drift_from_history"]


@pytest.mark.parametrize(
    ("tool", "arguments", "words", "status"),
    [
        (
            "similarity",
            {"aKey": KEY, "bFile": "orders-api", "perDimension": True, "alertBelow": 0.99},
            f"--a-key {KEY} --b orders-api --per-dimension --alert-below 0.99",
            1,
        ),
        ("similarity", {"aKey": KEY, "bFile": "missing.json"}, f"--a-key {KEY} --b missing.json", 2),
        ("genome", {"alertOnRiskAbove": 1}, "--alert-on-risk-above 1", 0),
        (
            "score",
            {"path": "orders-api", "alertOnFitBelow": 100},
            "--path orders-api --alert-on-fit-below 100",
            1,
        ),
        ("mcp_scan", {"path": "orders-api"}, "--path orders-api", 1),
        ("threat_model", {"path": "orders-api", "failOn": "clean"}, "--path orders-api --fail-on clean", 0),
        ("oia_audit", {"path": "orders-api", "dryRun": True}, "--path orders-api --dry-run", 0),
        ("audit_list", {"since": "1d"}, "--since 1d", 0),
        (
            "audit_trend",
            {"baselineKey": KEY, "currentKey": KEY},
            f"--baseline-key {KEY} --current-key {KEY}",
            0,
        ),
        ("drift_from_history", {"path": "billing-api", "dryRun": True}, "--path billing-api --dry-run", 0),
        (
            "drift_from_history",
            {"path": "orders-api", "baselineKey": KEY},
            f"--path orders-api --baseline-key {KEY}",
            1,
        ),
    ],
)
def test_envelope_holds_what_the_command_prints(server, cli_in_root, tool, arguments, words, status):
    envelope = server.answer(f"metaharness_{tool}", **arguments)
    printed = cli_in_root("metaharness", tool.replace("_", "-"), *words.split(), "--format", "json")

    data = printed.json
    if data.pop("homolog", None):
        assert envelope.pop("cut")["omitted"] == ["data.homolog"]
    assert printed.status == status
    assert envelope == {"success": status == 0, "data": data, "degraded": status == 2, "exitCode": status}


@pytest.mark.parametrize(
    ("tool", "name", "flag", "value"),
    [
        ("mcp_scan", "path", "--path", "nowhere"),
        ("audit_list", "since", "--since", "soon"),
        ("score", "alertOnFitBelow", "--alert-on-fit-below", 101),
    ],
)
def test_each_way_in_names_a_bad_argument_as_it_takes_it(server, cli_in_root, tool, name, flag, value):
    envelope = server.answer(f"metaharness_{tool}", **{name: value})
    printed = cli_in_root("metaharness", tool.replace("_", "-"), flag, value, "--format", "json")

    assert (envelope["exitCode"], envelope["degraded"], printed.status) == (2, True, 2)
    assert envelope["data"]["reason"].startswith(f"{name} ")
    assert printed.json["reason"].startswith(f"{flag} ")


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_refusal_comes_in_the_envelope(server, tool):
    calls = [({"typo": 1}, "Extra inputs")]
    calls += [({argument.name: ".."}, "outside the root") for argument in tool.arguments if argument.reads]
    for arguments, reason in calls:
        envelope = json.loads(server.refusal(tool.name, **arguments))
        assert (envelope["success"], envelope["exitCode"]) == (False, 2)
        assert reason in envelope["data"]["reason"]
