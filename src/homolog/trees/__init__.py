"""The files of a folder or of a git revision, behind one interface."""
