from homolog.cli.main import main

raise SystemExit(main())
