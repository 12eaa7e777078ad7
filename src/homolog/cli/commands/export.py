"""Write every record in the store as JSON Lines, which `homolog index` reads back whole."""

from argparse import Namespace

from homolog.cli.output import emit, warn
from homolog.cli.parser import Parser

EXAMPLE = "homolog export fleet.jsonl"


def configure(parser: Parser) -> None:
    parser.add_argument("output", nargs="?", default="-", metavar="FILE", help="default: standard output")
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.export import export
    from homolog.render.blocks import Text, count
    from homolog.store.harnesses import HOW_TO_FILL

    result = export(None if args.output == "-" else args.output, store=args.store)
    if not result.records:
        warn(f"the store is empty; {HOW_TO_FILL}")
    if result.output:
        emit(
            result, args.format, lambda: [Text(f"Wrote {count(result.records, 'record')} to {result.output}")]
        )
    return 0
