"""Text inside a Mermaid diagram."""

from homolog.render.blocks import visible


def label(*lines: str) -> str:
    """Quote lines as one label. Anything but letters, digits and mild punctuation becomes an entity."""
    text = "<br>".join("".join(map(_escaped, visible(line))) for line in lines)
    return f'"{text or " "}"'


def _escaped(character: str) -> str:
    return character if character.isalnum() or character in " .,-" else f"#{ord(character)};"
