"""Show how a harness moved, commit by commit, and which commits widened it."""

from argparse import Namespace

from homolog.cli.output import emit, warn
from homolog.cli.parser import Parser

EXAMPLE = "homolog history . --limit 20"


def configure(parser: Parser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", help="a folder in a git repository, or folder@REV; default: ."
    )
    parser.add_argument(
        "--limit", type=int, metavar="N", help="how many of the latest commits to follow; default: 50"
    )
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.history import DEFAULT_LIMIT, history
    from homolog.render.views.history import view

    result = history(args.path, limit=DEFAULT_LIMIT if args.limit is None else args.limit)
    for warning in result.warnings:
        warn(warning)
    emit(result, args.format, lambda: view(result))
    return 0
