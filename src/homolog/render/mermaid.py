"""Text inside a Mermaid diagram."""

from homolog.render.blocks import visible


def label(*lines: str) -> str:
    """Quote lines as one label. Anything but letters, digits and mild punctuation becomes an entity."""
    escaped = (
        "".join(c if c.isalnum() or c in " .,-" else f"#{ord(c)};" for c in visible(line)) for line in lines
    )
    return '"' + ("<br>".join(escaped) or " ") + '"'
