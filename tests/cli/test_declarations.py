"""One declaration serves the library, the command line and MCP."""

import inspect
import pickle
import subprocess
import sys
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

import homolog
from homolog.cli.main import load_command
from homolog.model.command import REQUIRED, Argument, declared
from homolog.ops import OPERATIONS, command_of


def test_names_flags_and_defaults_come_from_the_signature():
    def operation(
        kind: Annotated[str, Argument("what")],
        source: Annotated[str, Argument("where")] = ".",
        *,
        fail_on: Annotated[str | None, Argument("when")] = None,
        reason: Annotated[str, Argument("why", flag="--because")],
        for_the_library: bool = False,
    ):
        pass

    assert [(argument.name, argument.flag, argument.default) for argument in declared(operation)] == [
        ("kind", "", REQUIRED),
        ("source", "", "."),
        ("fail_on", "--fail-on", None),
        ("reason", "--because", REQUIRED),
    ]


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_command_runs_the_plain_function_that_the_library_exports(name, capsys, cli):
    operation = command_of(OPERATIONS[name]).operation
    assert inspect.isfunction(operation)
    assert operation is getattr(homolog, name)

    with pytest.raises(SystemExit):
        cli(name, "--help")
    printed = capsys.readouterr().out
    assert [argument.flag for argument in declared(operation) if argument.flag not in printed] == []


@pytest.mark.parametrize(
    ("command", "keywords", "in_the_library", "on_the_command_line"),
    [
        ("audit", {"alert_on_fit_below": "101"}, "alert_on_fit_below takes", "--alert-on-fit-below takes"),
        ("history", {"limit": 0}, "limit takes", "--limit takes"),
        ("search", {}, 'as in text="review code"', 'as in --text "review code"'),
        ("search", {"text": "x", "by": "genome"}, 'neither by="genome" nor', "neither --by genome nor"),
    ],
)
def test_an_error_names_an_argument_as_it_was_given(
    cli, command, keywords, in_the_library, on_the_command_line
):
    with pytest.raises(homolog.HomologError) as raised:
        getattr(homolog, command)(**keywords)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in keywords.items()]

    assert in_the_library in str(raised.value)
    assert in_the_library in str(pickle.loads(pickle.dumps(raised.value)))
    assert on_the_command_line in cli(command, *flags).err


def test_a_value_that_looks_like_a_keyword_is_quoted_as_it_is(cli):
    assert "not 'fail_on'" in cli("audit", "--alert-on-fit-below", "fail_on").err


def test_an_option_of_a_view_is_checked_in_every_format(cli, examples):
    status, _, error = cli("graph", examples / "orders-api", "--top", "0", "--format", "json")
    assert (status, "--top takes" in error) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "operations"),
    [(["--help"], set()), (["completion", "bash"], set()), (["similarity", "--help"], {"similarity"})],
)
def test_only_the_command_that_was_asked_for_is_imported(arguments, operations):
    command = [sys.executable, "-X", "importtime", "-m", "homolog", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in log.splitlines()}

    assert {
        name.removeprefix("homolog.ops.") for name in loaded if name.startswith("homolog.ops.")
    } == operations
    assert not loaded & {"inspect", "dataclasses"}


@given(st.permutations([["x"], ["--fail-on", "low"], ["--accept=1"], ["--accept", "2"], ["--all"]]))
def test_flags_and_sources_parse_the_same_in_any_order(groups):
    args = load_command("drift")[1].parse([word for group in groups for word in group])

    assert (args.base, args.current, args.fail_on, args.everything) == ("x", None, "low", True)
    assert sorted(args.accept) == ["1", "2"]
