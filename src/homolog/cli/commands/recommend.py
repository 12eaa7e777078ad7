"""Suggest the stored harnesses that suit a repository or a description, and the least change to adopt one."""

from argparse import Namespace

from homolog.cli.output import emit, warn
from homolog.cli.parser import Parser

EXAMPLE = 'homolog recommend . --text "review database migrations"'


def configure(parser: Parser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a repository, with or without a harness, as any source; without --text, the default is .",
    )
    parser.add_argument("--text", metavar="WORDS", help="what the harness should do")
    parser.add_argument("--top", type=int, default=5, metavar="K", help="how many candidates; default: 5")
    parser.add_store()
    parser.add_format()


def run(args: Namespace) -> int:
    from homolog.ops.recommend import recommend
    from homolog.render.views.recommend import view

    result = recommend(args.source, text=args.text, top=args.top, store=args.store)
    for warning in result.warnings:
        warn(warning)
    emit(result, args.format, lambda: view(result))
    return 0
