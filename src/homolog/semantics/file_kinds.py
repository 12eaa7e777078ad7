"""What a file that no reader parses is, as far as its name tells."""

import posixpath

# Prose, notes, pictures, tables and logs. No host is configured by one, and none is run.
_INERT_ENDINGS = frozenset(
    (
        *(
            ".md",
            ".mdc",
            ".mdx",
            ".markdown",
            ".txt",
            ".rst",
            ".adoc",
            ".org",
            ".tex",
            ".mmd",
            ".puml",
            ".dot",
        ),
        *(".pdf", ".docx", ".xlsx", ".pptx", ".html", ".htm", ".css", ".feature", ".excalidraw", ".drawio"),
        *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".mp3", ".mp4", ".wav", ".aiff"),
        *(".ttf", ".otf", ".woff", ".woff2"),
        *(
            ".csv",
            ".tsv",
            ".log",
            ".jsonl",
            ".ndjson",
            ".diff",
            ".patch",
            ".db",
            ".sqlite",
            ".db-wal",
            ".db-shm",
        ),
        *(
            ".bak",
            ".backup",
            ".orig",
            ".old",
            ".example",
            ".sample",
            ".template",
            ".tmpl",
            ".tpl",
            ".disabled",
        ),
    )
)
_INERT_NAMES = frozenset(
    (
        ".gitkeep",
        ".keep",
        ".gitignore",
        ".gitattributes",
        ".ds_store",
        "license",
        "licence",
        "notice",
        "readme",
        "version",
    )
)


def is_inert(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name in _INERT_NAMES or posixpath.splitext(name)[1] in _INERT_ENDINGS
