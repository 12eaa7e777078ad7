"""List the stored harnesses, or the records of one."""

from argparse import Namespace

from homolog.cli.output import emit
from homolog.cli.parser import Parser

EXAMPLE = "homolog list orders-api"


def configure(parser: Parser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="show this harness's records, newest first")
    parser.add_argument("--limit", type=int, metavar="N", help="list only the first N harnesses")
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops import listing
    from homolog.render.views.listing import view

    result = listing.list(args.name, limit=args.limit, store=args.store)
    emit(result, args.format, lambda: view(result))
    return 0
