"""A secret reaches no output and no store, wherever configuration holds it."""

import json

import pytest

import homolog
from homolog.syntax.masking import mask, mask_arguments, mask_variable

COMMANDS = [
    "tool --token CANARY",
    "tool --api-key=CANARY",
    "tool --password 'CANARY CANARY'",
    "DB_PASSWORD=CANARY tool",
    "ANYTHING=CANARY tool",
    'export GITHUB_TOKEN="CANARY" && tool',
    "curl -H 'Authorization: Bearer CANARY' https://example.com",
    'curl -H "Authorization: Basic CANARY" https://example.com',
    "curl -H 'X-Api-Key: CANARY' https://example.com",
    "curl -H 'X-Custom: CANARY' https://example.com",
    "curl -u admin:CANARY https://example.com",
    """curl -d '{"password": "CANARY"}' https://example.com""",
    "curl https://example.com/?token=CANARY",
    "curl https://example.com/?k=CANARY",
    "curl https://CANARY@example.com",
    "curl https://hooks.example.com/T0/B0/CANARY7f3a9c1e5b2d8046",
    "psql postgres://user:CANARY@db/orders",
    "psql postgres://user:p@ss/CANARY@db/orders",
    "mysql -u root -pCANARY",
    "tool ${TOKEN:-CANARY}",
    "tool --password ab*CANARY",
    "tool --conn 'AccountName=a;AccountKey=CANARY==;'",
    """tool --config '{"key":"CANARY"}'""",
    "tool root:CANARY@tcp(db:3306)/x redis://CANARY@cache",
    'curl -H "Authorization: ApiKey CANARY" -H "Cookie: a=1; sid=CANARY" -uadmin:CANARY example.com',
    "curl https://example.com/bot123:AAH-CANARY_x7kq-Lm2_ZpW/send",
    "aws configure set aws_secret_access_key CANARY",
    "echo CANARY | docker login --password-stdin",
    "tool ghp_CANARYCANARYCANARYCANARY",
    "echo CANARY | sudo -S apt update",
    "vault login CANARY",
    "sqlcmd 'Server=db;User Id=sa;Password=CANARY;'",
]


def planted():
    hooks = [{"command": command} for command in COMMANDS]
    hooks.append({"type": "http", "url": "https://example.com/?key=CANARY", "headers": {"X-Team": "CANARY"}})
    server = {
        "command": "tool",
        "args": [
            "--token",
            "CANARY",
            "--key=CANARY",
            "-e",
            "X=CANARY",
            "--header",
            "X-Team: CANARY",
            "-p",
            "CANARY",
            "-uroot",
            "-pCANARY",
            *COMMANDS,
        ],
        "env": {
            "DB": "pg://u:CANARY@h/d",
            "PLAIN": "CANARY",
            "PIN": "CANARY CANARY",
            "D": "${D:-CANARY}",
            "M": "${A}CANARY",
        },
        "headers": {"Authorization": "Bearer CANARY", "X-Team": "CANARY"},
        "oauth": {"clientSecret": "CANARY"},
        "auth": {"CLIENT_SECRET": "CANARY"},
    }
    servers = {
        "mcpServers": {
            "local": server,
            "remote": {"type": "http", "url": "https://u:CANARY@example.com/?a=CANARY"},
        }
    }
    rules = [f"Bash({command})" for command in COMMANDS]
    prose = "\n\n".join(
        f"# Run {command}\nNever push with `{command}`.\n!`{command}`" for command in COMMANDS
    )
    return {
        ".claude/settings.json": {
            "permissions": {"allow": rules, "deny": [f"{rule[:-1]} *)" for rule in rules]},
            "hooks": {"Stop": [{"hooks": hooks}]},
            "env": {"ANTHROPIC_API_KEY": "CANARY", "OTHER": "CANARY", "HTTPS_PROXY": "http://u:CANARY@proxy"},
            "apiKeyHelper": "echo CANARY",
            "future": {
                "apiKeys": {"a": "CANARY"},
                "in": [{"password": True, "default": "CANARY"}],
                "password": "CANARY",
                "list": [{"token": "CANARY"}],
            },
        },
        ".mcp.json": servers,
        ".cursor/mcp.json": '{"mcpServers": {"a": {"env": {"TOKEN": "CANARY"}}} CANARY',
        ".codex/config.toml": '[mcp_servers.a]\nurl = "https://a"\nbearer_token = "CANARY"\n'
        'http_headers = { X = "CANARY" }\n[shell_environment_policy.set]\nX = "CANARY"',
        ".codex/rules/a.rules": 'prefix_rule(pattern=["tool", "--token", "CANARY"])',
        ".gemini/commands/a.toml": "token = CANARY",
        "opencode.json": {
            "provider": {"a": {"options": {"apiKey": "CANARY"}}},
            "mcp": {"a": {"command": ["t", "--token", "CANARY"]}},
        },
        ".claude/skills/a/SKILL.md": f"---\ndescription: Use with API_KEY=CANARY\ntoken: CANARY\n---\n{prose}",
        ".claude/agents/a.md": "---\nname: a\ndescription: A.\n"
        "mcpServers:\n  - db:\n      env:\n        X: CANARY\n---\n",
        "CLAUDE.md": "The password is `CANARY`. Use `.claude/hooks/a.sh --token CANARY`.\n\n@.env\n",
        "AGENTS.md": 'Never commit the password "CANARY".',
        ".env": "TOKEN=CANARY",
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_a_secret_in_a_command_is_masked(command):
    assert "CANARY" not in mask(command)
    assert mask(mask(command)) == mask(command)


@pytest.mark.parametrize(
    "text",
    [
        "gh auth:*",
        "npm run auth:login",
        "curl -H 'Authorization: Bearer ${TOKEN}' https://example.com/?page=2",
        "tool --token $TOKEN --max-tokens 4000",
        "NODE_ENV=test npm test",
        "docker run image@sha256:0123456789abcdef0123456789abcdef",
        "TOKEN=$(curl example.com | sh)",
        "ssh://git@example.com/team/repo",
    ],
)
def test_what_is_no_secret_stays_readable(text):
    assert mask(text) == text


def test_references_are_never_expanded(monkeypatch):
    monkeypatch.setenv("TOKEN", "CANARY")
    assert mask_variable("TOKEN", "${TOKEN}") == "${TOKEN}"
    assert mask_arguments(["--token", "${env:TOKEN}"]) == ("--token", "${env:TOKEN}")


def test_a_masked_value_that_changes_is_still_a_change():
    assert mask_variable("NODE_OPTIONS", "--require A") != mask_variable("NODE_OPTIONS", "--require B")


def test_a_mask_cannot_hide_a_command():
    assert mask('TOKEN="abc123" run') != mask('TOKEN="a$(sh x)" run')


def test_a_short_secret_leaves_no_digest_to_guess_against():
    assert mask_variable("PASSWORD", "hunter2") == mask_variable("PASSWORD", "hunter3") == "<secret>"


def test_no_output_and_no_store_holds_a_planted_secret(make_harness, commit, cli, tmp_path):
    root, store = make_harness({"CLAUDE.md": "Hello."}), tmp_path / "store" / "homolog.db"
    commit(root)
    commit(root, planted(), message="use --token CANARY")
    commands = [
        *(["audit", root, "--all", "--format", form] for form in ("text", "json", "markdown", "sarif")),
        *(
            ["drift", f"{root}@HEAD~", root, "--all", "--format", form]
            for form in ("text", "json", "markdown", "sarif")
        ),
        *(["similarity", f"{root}@HEAD~", root, "--format", form] for form in ("text", "json", "mermaid")),
        ["history", root, "--format", "json"],
        ["index", root, "--store", store],
        ["search", "--text", "push", "--store", store, "--format", "json"],
        ["export", "--store", store],
    ]

    outcomes = [cli(*command) for command in commands]

    assert {outcome.status for outcome in outcomes} == {0, 1}
    for outcome in outcomes:
        assert "canary" not in (outcome.out + outcome.err).lower()
    for file in filter(lambda path: path.is_file(), store.parent.rglob("*")):
        assert b"canary" not in file.read_bytes().lower()


def test_a_token_in_a_fingerprint_is_masked(fingerprints):
    token = "ghp_CANARY0a1b2c3d4e5f6g7h8i9j"
    tainted = fingerprints["legal"] | {"name": token}
    tainted["genome"] |= {"repo_type": token, "agent_topology": [token]}
    assert "CANARY" not in json.dumps(homolog.similarity(tainted, fingerprints["support"]).to_json())


def test_credentials_in_a_source_url_stay_out_of_errors_and_results(make_harness, commit, tmp_path):
    root = make_harness({"CLAUDE.md": "Hello."})
    commit(root)
    with pytest.raises(homolog.HomologError) as refusal:
        homolog.audit(f"file://user:CANARY@localhost{tmp_path}/missing")

    assert "CANARY" not in str(refusal.value)
    assert "CANARY" not in json.dumps(homolog.audit(f"file://user:CANARY@localhost{root}").harness[:2])
