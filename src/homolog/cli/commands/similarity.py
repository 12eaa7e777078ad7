"""Say how alike two harnesses are: in shape, by their fingerprints, and in the content that they share."""

from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from homolog.cli.output import emit, warn, write
from homolog.cli.parser import SOURCE_HELP, Parser
from homolog.model.errors import UsageError

if TYPE_CHECKING:
    from homolog.render.blocks import Block

EXAMPLE = "homolog similarity ./orders-api ./billing-api"


def configure(parser: Parser) -> None:
    parser.add_argument("sources", nargs="*", metavar="A B", help=SOURCE_HELP)
    for side in "ab":
        given = parser.add_mutually_exclusive_group()
        given.add_argument(f"--{side}", metavar="SOURCE", help=f"harness {side.upper()}, by flag")
        given.add_argument(
            f"--{side}-key", dest=side, type="store:{}".format, metavar="KEY", help="the same as store:KEY"
        )
    parser.add_weights()
    parser.add_argument("--alert-below", metavar="N", help="exit 1 if the score is below N, from 0 to 1")
    parser.add_argument("--per-dimension", action="store_true", help="show all 14 dimensions")
    parser.add_store()
    parser.add_format("mermaid")


def run(args: Namespace) -> int:
    from homolog.ops.similarity import similarity

    if len(args.sources) != [args.a, args.b].count(None):
        raise UsageError("give exactly two harnesses: homolog similarity A B")
    a, b = (args.sources.pop(0) if flag is None else flag for flag in (args.a, args.b))
    result = similarity(a, b, weights=args.weights, alert_below=args.alert_below, store=args.store)
    for warning in result.warnings + result.unread:
        warn(warning)

    def blocks() -> "Iterator[Block]":
        from homolog.render.views.similarity import view

        return view(result, per_dimension=args.per_dimension)

    if args.format == "mermaid":
        from homolog.render.views.similarity import diagram

        write(diagram(result))
    else:
        emit(result, args.format, blocks)
    return 0 if result.passed else 1
