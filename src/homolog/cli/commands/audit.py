"""Show what a harness is made of, what it lets the agent do, and the evidence for each score.

Without a gate it reports and exits 0.
"""

from argparse import Namespace

from homolog.cli.output import emit, write_json
from homolog.cli.parser import SOURCE_HELP, Parser
from homolog.model.severity import GATE_LEVELS

EXAMPLE = "homolog audit . --fail-on high"


def configure(parser: Parser) -> None:
    parser.add_argument("source", nargs="?", default=".", help=f"{SOURCE_HELP}; default: .")
    parser.add_argument(
        "--fail-on", choices=GATE_LEVELS, help="exit 1 on a finding of this severity or worse"
    )
    parser.add_argument(
        "--alert-on-fit-below", metavar="N", help="exit 1 if harnessFit is below N, from 0 to 100"
    )
    parser.add_argument(
        "--alert-on-risk-above", metavar="N", help="exit 1 if risk_score is above N, from 0 to 1"
    )
    parser.add_argument("--all", action="store_true", help="shorten no list")
    parser.add_argument("--save", action="store_true", help="keep this audit in the store")
    parser.add_store()
    parser.add_format("sarif")


def run(args: Namespace) -> int:
    from homolog.ops.audit import audit
    from homolog.render.views.audit import sarif, view

    result = audit(
        args.source,
        fail_on=args.fail_on,
        alert_on_fit_below=args.alert_on_fit_below,
        alert_on_risk_above=args.alert_on_risk_above,
        save=args.save,
        store=args.store,
    )
    if args.format == "sarif":
        write_json(sarif(result))
    else:
        emit(result, args.format, lambda: view(result, everything=args.all))
    return 0 if result.passed else 1
