from homolog.cli.main import start

raise SystemExit(start())
