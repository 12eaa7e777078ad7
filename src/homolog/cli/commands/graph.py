"""Group agents, skills and commands into capabilities by what they say they do, and show who has each."""

from argparse import Namespace

from homolog.cli.output import emit, warn, warn_of, write
from homolog.cli.parser import Parser

EXAMPLE = "homolog graph ./orders-api ./billing-api ./terraform-review"


def configure(parser: Parser) -> None:
    parser.add_argument(
        "sources", nargs="*", metavar="SOURCE", help="whatever `index` takes; default: the store"
    )
    parser.add_argument(
        "--text", metavar="WORDS", help="keep only the capabilities that speak of these words"
    )
    parser.add_argument(
        "--top", type=int, default=15, metavar="K", help="how many to show in text and Mermaid; default: 15"
    )
    parser.add_store()
    parser.add_format("mermaid", "dot", "graphml", "html")


def run(args: Namespace) -> int:
    from homolog.model.arguments import positive
    from homolog.ops.graph import graph
    from homolog.render import graphs
    from homolog.render.views.graph import view

    top = positive("--top", args.top)
    result = graph(args.sources or None, text=args.text, store=args.store)
    warn_of(result.failed)
    for warning in result.warnings:
        warn(warning)
    writers = {"dot": graphs.to_dot, "graphml": graphs.to_graphml, "html": graphs.to_page}
    if args.format == "mermaid":
        write(graphs.to_mermaid(result, top))
    elif args.format in writers:
        write(writers[args.format](result))
    else:
        emit(result, args.format, lambda: view(result, top))
    return 2 if result.degraded else 0
