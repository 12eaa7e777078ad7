"""Delete harnesses from the store, with all their records. A record's key deletes that record alone."""

from argparse import Namespace

from homolog.cli.output import emit
from homolog.cli.parser import Parser

EXAMPLE = "homolog remove orders-api"


def configure(parser: Parser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="a name or key that `homolog list` shows")
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.remove import remove
    from homolog.render.blocks import Text, count, some

    result = remove(args.names, store=args.store)
    emit(
        result,
        args.format,
        lambda: [Text(f"Removed {some(result.removed)}: {count(result.records, 'record')}.")],
    )
    return 0
