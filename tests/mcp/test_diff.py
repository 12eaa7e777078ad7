"""Diffs through the server: within its size, and of nothing outside its root."""

import json

import homolog
from homolog.mcp.shorten import ROOM, compact

HOOKS = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "sh ../scripts/g.sh"}]}]}}


def test_no_text_is_shown_of_a_file_above_the_root(connect, make_harness, commit, write_files):
    files = {"app/.claude/settings.json": HOOKS, "app/CLAUDE.md": "Be brief.", "scripts/g.sh": "echo Outside"}
    top = make_harness(files)
    commit(top)
    write_files(top, {"scripts/g.sh": "echo Outside again", "app/CLAUDE.md": "Be very brief."})
    assert "Outside again" in json.dumps(homolog.drift(f"{top}/app@HEAD", diff=True).to_json())

    with connect("--root", top / "app") as server:
        answer = server.answer("drift", base="@HEAD", diff=True)

    outside, inside = answer["diffs"]
    assert "outside the server's root" in outside["notes"][0]
    assert inside["hunks"][0]["lines"] == ["-Be brief.", "+Be very brief."]
    assert "Outside" not in json.dumps(answer)


def test_an_audit_cannot_lead_outside_the_root(connect, make_harness, commit):
    top = make_harness({"app/CLAUDE.md": "Be brief.", "other/CLAUDE.md": "One.\n\nOutside."})
    commit(top)
    audit = homolog.audit(top / "other").to_json()
    (top / "app/true.json").write_text(json.dumps(audit))
    (top / "app/false.json").write_text(json.dumps(audit | {"source": str(top / "app")}))

    with connect("--root", top / "app") as server:
        for name in ("true.json", "false.json"):
            [diff] = server.answer("drift", base=name, current=".", diff=True)["diffs"]
            assert diff["hunks"] == []


def test_large_diffs_fit_and_the_weightiest_is_kept(connect, make_harness, write_files):
    notes = {f".claude/notes/{n}.md": f"Note {n} has a line.\n" * 500 for n in range(40)}
    servers = {"mcpServers": {"db": {"command": "db", "env": {"DB": "Canary7secret"}}}}
    root = write_files(
        make_harness({"old/CLAUDE.md": "Hi."}) / "new", {"CLAUDE.md": "Hi.", ".mcp.json": servers} | notes
    )

    with connect("--root", root.parent) as server:
        answer = server.answer("drift", base="old", current="new", diff=True)

    assert len(compact(answer)) < 1.2 * ROOM
    assert answer["diffs"][0]["path"] == ".mcp.json"
    assert '+      "command": "db",' in answer["diffs"][0]["hunks"][0]["lines"]
    assert "--diff" in answer["cut"]["rest"]
    assert "Canary" not in compact(answer)
