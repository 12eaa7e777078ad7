"""The release, and the mark that it leaves on what it derives."""

VERSION = "0.1.0"
PRODUCER = f"homolog {VERSION}"
