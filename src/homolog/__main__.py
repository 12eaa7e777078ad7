from homolog.cli.main import start

if __name__ == "__main__":  # The MCP server's worker imports this module too.
    raise SystemExit(start())
