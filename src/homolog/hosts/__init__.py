"""One table for each host: which files it loads, and how to read them. Another file is another row."""

from homolog.hosts import claude, codex, copilot, cursor, editors, gemini, opencode, shared

# The order matters where two hosts reach one prompt: it is credited to the first.
HOSTS = {
    "claude": claude.SOURCES,
    "shared": shared.SOURCES,
    "codex": codex.SOURCES,
    "cursor": cursor.SOURCES,
    "copilot": copilot.SOURCES,
    "gemini": gemini.SOURCES,
    "opencode": opencode.SOURCES,
    "windsurf": editors.WINDSURF,
    "cline": editors.CLINE,
    "roo": editors.ROO,
    "kiro": editors.KIRO,
    "metaharness": shared.METAHARNESS,
}
