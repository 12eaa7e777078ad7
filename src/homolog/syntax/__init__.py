"""JSON, TOML, YAML, Markdown, shell and globs, each with its lines; and masking."""
