"""The files that release 0.1.0 did not read, of the hosts that it knew. Its audits say nothing of them."""

READ_SINCE = {
    "cline": (".clineignore",),
    "cursor": (".cursor/settings.json",),
    "gemini": (".aiexclude",),
    "kiro": (".kiroignore",),
    "roo": (".rooignore", ".vscode/settings.json"),
    "windsurf": (".codeiumignore", ".devinignore", ".windsurfignore"),
}
