"""Find the families among many harnesses, and where each member has left its family's core or a template.

Members that allow more come first. Without --fail-on it reports and exits 0.
"""

from argparse import Namespace

from homolog.cli.output import emit, warn, warn_of, write
from homolog.cli.parser import SOURCE_HELP, Parser
from homolog.model.severity import GATE_LEVELS

EXAMPLE = "homolog fleet ~/src/*/ --format html > fleet.html"


def configure(parser: Parser) -> None:
    parser.add_argument(
        "sources", nargs="*", metavar="SOURCE", help=f"{SOURCE_HELP}; default: everything in the store"
    )
    parser.add_argument(
        "--template", metavar="SOURCE", help="compare every harness with this, not with its family's core"
    )
    parser.add_argument(
        "--fail-on", choices=GATE_LEVELS, help="exit 1 if a member allows more, at this severity or worse"
    )
    parser.add_argument("--all", action="store_true", help="explain every member, and shorten no list")
    parser.add_store()
    parser.add_format("html")


def run(args: Namespace) -> int:
    from homolog.ops.fleet import fleet
    from homolog.render.views.fleet import view

    html = args.format == "html"
    result = fleet(
        args.sources or None, template=args.template, fail_on=args.fail_on, store=args.store, heat_map=html
    )
    warn_of(result.failed)
    if html:
        from homolog.render.views.fleet_page import to_page

        write(to_page(result))
    else:
        emit(result, args.format, lambda: view(result, everything=args.all))
    if result.reason:
        warn(result.reason, "error")
    return 1 if result.failing else 2 if result.degraded else 0
