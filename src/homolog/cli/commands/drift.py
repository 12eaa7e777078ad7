"""Say what the agent can now do that it could not before, and exit 1 if that matters.

With no arguments, compare the working tree with its merge base with the default branch, or in CI with the
pull request's base. With one, compare the working tree with that.
"""

from argparse import Namespace

from homolog.cli.output import emit, warn, write_json
from homolog.cli.parser import SOURCE_HELP, Parser
from homolog.model.severity import GATE_LEVELS

EXAMPLE = "homolog drift @origin/main"


def configure(parser: Parser) -> None:
    parser.add_argument("base", nargs="?", help=SOURCE_HELP)
    parser.add_argument("current", nargs="?", help="the same; default: the working tree")
    parser.add_argument(
        "--fail-on", choices=GATE_LEVELS, help="the least severity that fails; default: medium"
    )
    parser.add_argument(
        "--threshold", metavar="N", help="also fail if the similarity score is below N, from 0 to 1"
    )
    parser.add_argument(
        "--accept", action="append", default=[], metavar="ID", help="let this change pass; repeatable"
    )
    parser.add_argument("--all", action="store_true", help="shorten no list")
    parser.add_store()
    parser.add_format("sarif")


def run(args: Namespace) -> int:
    from homolog.ops.drift import drift
    from homolog.render.views.drift import sarif, view

    result = drift(
        args.base,
        args.current,
        fail_on=args.fail_on,
        threshold=args.threshold,
        accept=args.accept,
        store=args.store,
    )
    for warning in result.warnings:
        warn(warning)
    if args.format == "sarif":
        write_json(sarif(result))
    else:
        emit(result, args.format, lambda: view(result, everything=args.all))
    return 0 if result.passed else 1
