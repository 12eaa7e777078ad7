"""Check a plugin against a harness before installing it. Exit 1 if it needs something missing or denied."""

from argparse import Namespace

from homolog.cli.output import emit, warn
from homolog.cli.parser import SOURCE_HELP, Parser

EXAMPLE = "homolog compat ./terraform-review ./orders-api"


def configure(parser: Parser) -> None:
    parser.add_argument("plugin", metavar="PLUGIN", help=SOURCE_HELP)
    parser.add_argument("harness", metavar="HARNESS", help="where it would be installed; the same forms")
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.compat import compat
    from homolog.render.views.compat import view

    result = compat(args.plugin, args.harness, store=args.store)
    for warning in result.warnings:
        warn(warning)
    emit(result, args.format, lambda: view(result))
    return 0 if result.passed else 1
