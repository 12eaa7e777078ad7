"""From a folder or a git revision to an inventory, with secrets masked on the way."""
