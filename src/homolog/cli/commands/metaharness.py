"""Run one of ruflo's nine `metaharness` commands, with its flags, JSON keys and exit codes."""

from argparse import Namespace
from typing import TYPE_CHECKING

from homolog.cli.output import warn, write, write_json
from homolog.cli.parser import Parser, did_you_mean
from homolog.model.errors import UsageError

if TYPE_CHECKING:
    from homolog.ruflo.commands import Command

EXAMPLE = "homolog metaharness mcp-scan --path . --fail-on high"


def configure(parser: Parser) -> None:
    parser.prefix_chars = "\0"  # No word is a flag here: each of the nine has a parser of its own.
    parser.add_argument("words", nargs="*", metavar="COMMAND [options]")


def run(args: Namespace) -> int:
    from homolog.ruflo.commands import COMMANDS

    name, *words = args.words or [""]
    if name in ("", "-h", "--help"):
        rows = "".join(f"  {command.name:<20}{command.summary}\n" for command in COMMANDS.values())
        write(f"usage: homolog metaharness COMMAND [options]\n\n{__doc__}\n\ncommands:\n{rows}")
        write(f"\nexample:\n  {EXAMPLE}\n")
        return 0 if name else 2
    if name not in COMMANDS:
        hint = did_you_mean(name, list(COMMANDS))
        raise UsageError(f"unknown command {name}{hint} (see `homolog metaharness --help`)")
    options = vars(_parser(COMMANDS[name]).parse(words))
    form, store = options.pop("format"), options.pop("store")
    answer, status = COMMANDS[name].run(options, store)
    for warning in answer.get("warnings", ()):
        warn(warning)
    if status == 2:
        warn(answer["reason"], "error")
    if form == "json":
        write_json(answer)
    elif status != 2:
        from homolog.render.markdown import to_markdown
        from homolog.ruflo.view import view

        write(to_markdown(view(name, answer)))
    return status


def _parser(command: "Command") -> Parser:
    parser = Parser(prog=f"homolog metaharness {command.name}", description=command.summary)
    for name, kind, about, flag, default, _ in command.arguments:
        if kind is bool:
            parser.add_argument(flag, dest=name, action="store_true", help=about)
            continue
        about += "" if default is None else f"; default: {default}"
        convert, value = (kind, "N") if kind in (int, float) else (str, "VALUE")
        parser.add_argument(flag, dest=name, type=convert, default=default, metavar=value, help=about)
    parser.add_argument("--format", choices=("table", "json"), default="table", help="default: table")
    parser.add_store()
    return parser
