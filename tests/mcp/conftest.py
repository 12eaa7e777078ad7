import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

EPOCH = "1700000000"


class Session(NamedTuple):
    """The SDK's client, connected to a `homolog mcp` process."""

    portal: object
    client: Client

    @property
    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def answer(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@pytest.fixture(scope="session")
def connect():
    @contextmanager
    def session(*options, cwd=None, **variables):
        server = StdioServerParameters(
            command=sys.executable,
            args=["-P", "-m", "homolog", "mcp", *map(str, options)],
            env={"SOURCE_DATE_EPOCH": EPOCH, "GIT_CONFIG_GLOBAL": os.devnull, **variables},
            cwd=cwd,
        )
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(Client(server, read_timeout_seconds=60)) as client,
        ):
            yield Session(portal, client)

    return session


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A repository of the examples, whose working tree lets orders-api run any command."""
    root = tmp_path_factory.mktemp("served") / "root"
    shutil.copytree(Path(__file__).parents[2] / "examples", root)
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
    git = ["git", "-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-q", "-m", "start"]):
        subprocess.run([*git, *words], check=True, env=environment)
    settings = root / "orders-api/.claude/settings.json"
    settings.write_text(settings.read_text().replace("Bash(npm run build)", "Bash(*)"))
    return root


@pytest.fixture(scope="module")
def store(root):
    return root.parent / "store" / "homolog.db"


@pytest.fixture(scope="module")
def server(connect, root, store):
    with connect("--root", root, "--store", store) as session:
        yield session


@pytest.fixture
def cli_in_root(cli, root, store, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", EPOCH)
    monkeypatch.setenv("HOMOLOG_STORE", str(store))
    return cli
