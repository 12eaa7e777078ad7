"""Serve the read-only commands and `index` to an agent, over MCP on standard input and output.

The server reads only under its root and in the store, and fetches no URL.
"""

from argparse import Namespace

from homolog.cli.parser import Parser
from homolog.model.errors import UsageError


def configure(parser: Parser) -> None:
    parser.add_argument("--root", default=".", metavar="FOLDER", help="what the tools may read; default: .")
    parser.add_argument("--ruflo", action="store_true", help="serve ruflo's nine metaharness_* tools instead")
    parser.add_store()


def run(args: Namespace) -> int:
    try:
        from homolog.mcp.server import serve
    except ImportError as error:
        raise UsageError(
            "the server needs the extra homolog[mcp]; in homolog's clone, run: pip install '.[mcp]'"
        ) from error
    if args.ruflo:
        from homolog.ruflo.tools import TOOLS
    else:
        from homolog.mcp.tools import TOOLS
    serve(TOOLS, root=args.root, store=args.store)
    return 0
