"""The readers that hosts share: from one file to items, with secrets masked on the way."""
