"""Find the stored harnesses nearest to one, or to a description, and say why each is near."""

from argparse import Namespace

from homolog.cli.output import emit, warn
from homolog.cli.parser import SOURCE_HELP, Parser

EXAMPLE = 'homolog search --text "review terraform plans"'


def configure(parser: Parser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--text", metavar="WORDS", help="search for a description instead")
    parser.add_argument("--top", type=int, default=10, metavar="K", help="how many results; default: 10")
    parser.add_argument(
        "--by",
        choices=("genome", "content"),
        help="genome: the formula; content: what it says, the default for a harness with text",
    )
    parser.add_weights()
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.search import search
    from homolog.render.views.search import view

    result = search(
        args.source, text=args.text, top=args.top, by=args.by, weights=args.weights, store=args.store
    )
    for warning in result.warnings:
        warn(warning)
    emit(result, args.format, lambda: view(result))
    return 0
