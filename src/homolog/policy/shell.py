"""What a shell command, or a glob of them, can do."""

import re

from homolog.model.severity import Severity
from homolog.policy.danger import HARMLESS, Danger
from homolog.policy.globs import ANY, covers, is_wild, meet, spell
from homolog.policy.paths import is_secret_path


def _list(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


_SHELLS = _list(
    "bash, sh, zsh, fish, dash, ksh, pwsh, powershell, cmd, eval, exec, source, ., invoke-expression, iex"
)
_INTERPRETERS = _list("python, py, node, deno, bun, ruby, perl, php, lua, tsx, ts-node, osascript, Rscript")
_NETWORK = _list("curl, wget, nc, ncat, socat, ssh, scp, sftp, rsync, ftp, telnet, invoke-webrequest, iwr")
# These run whatever follows them.
_RUNNERS = _list(
    """npx, bunx, uvx, pnpx, pnpm dlx, pnpm exec, npm exec, yarn dlx, yarn exec, bun x, uv run, uv tool run, pipx run,
    poetry run, pipenv run, bundle exec, mise exec, nix run, env, xargs, timeout, time, nice, nohup, command, watch"""
)
# Whatever the arguments.
_ACTIONS = {
    "publish or rewrite history": _list(
        """git push, git reset --hard, git clean, git filter-branch, gh pr merge, gh release
        create, gh release delete, gh repo delete, gh repo edit, gh workflow run, gh gist create, npm publish, pnpm
        publish, yarn publish, cargo publish, uv publish, twine upload, gem push, docker push"""
    ),
    "change live systems": _list(
        """kubectl apply, kubectl delete, kubectl exec, kubectl edit, kubectl patch, kubectl scale, kubectl rollout,
        helm install, helm upgrade, helm uninstall, terraform apply, terraform destroy, pulumi up, pulumi destroy,
        ansible-playbook, systemctl stop, systemctl restart, crontab, shutdown, reboot, dd, mkfs,
        chown, killall, pkill"""
    ),
    "read secrets": _list(
        "printenv, gh auth token, gh secret, kubectl get secret, kubectl get secrets, vault, op read"
    ),
    "query and change databases": _list("psql, mysql, mongosh, redis-cli"),
}
# Only when the agent chooses the arguments.
_OPEN_ACTIONS = {
    "install any package, and so run its code": _list(
        """npm install, npm i, pnpm add, pnpm install, yarn add, bun add, pip install, uv add, uv pip install,
        cargo install, go install, gem install, brew install, apt install, apt-get install, composer require"""
    ),
    "run any script or container": _list(
        "npm run, pnpm run, yarn run, bun run, deno run, go run, docker run, docker exec, docker compose, make, just"
    ),
    "change repository settings or make any API call": _list("git config, git -c, git -C, gh api"),
    "move files or change their permissions": _list("chmod, mv, cp, ln, tee"),
}
_CLOUDS = ("aws", "gcloud", "az", "gsutil", "heroku", "fly", "flyctl", "vercel", "wrangler", "firebase")
_BENIGN = frozenset(
    _list(
        """ls, cat, echo, printf, pwd, cd, head, tail, grep, rg, fd, find, wc, which, diff, stat, du, df,
        tree, file, date, sort, uniq, cut, tr, jq, yq, basename, dirname, realpath, mkdir, touch, true,
        test, sleep, whoami, uname, ps, less, lsof, pytest, jest, vitest, mocha, rspec, phpunit, tsc, mypy,
        pyright, ruff, black, isort, flake8, pylint, eslint, prettier, biome, oxlint, stylelint,
        markdownlint, shellcheck, shfmt, gofmt, goimports, golangci-lint, rustfmt, rubocop, phpstan,
        actionlint, yamllint, hadolint, clang-format, swiftlint, ktlint, codespell, cloc"""
    )
)
_RISKY_WORDS = (
    r"(?i)(?<![a-z])(?:deploy|publish|release|destroy|delete|drop|purge|wipe|prod|production|migrate"
    r"|no-verify)(?![a-z])"
)
_ONLY_CHECKS = (
    ("bash", "-n"),
    ("sh", "-n"),
    ("node", "--check"),
    ("node", "-v"),
    ("php", "-l"),
    ("ruby", "-c"),
)
_ANYTHING = Danger(Severity.HIGH, "run any shell command", "unrestricted-shell")


def command_danger(glob: str) -> Danger:
    """Judge the worst that a rule's commands can do."""
    parts = re.split(r"&&|\|\||[;|\n]", glob) if not is_wild(glob) else [glob]
    worst = max((_danger(part.split()) for part in parts), key=lambda found: found.severity)
    return Danger(Severity.HIGH, "download code and run it") if downloads_and_runs(glob) else worst


def downloads_and_runs(command: str, *, quoted: bool = True) -> bool:
    """Whether a command hands what it fetches to an interpreter. Without `quoted`, not in an echoed string."""
    lowered = command.lower()
    if not any(fetch in lowered for fetch in ("curl", "wget", "iwr", "irm ", "invoke-", "downloadstring")):
        return False
    if not quoted and re.match(r"\s*+(?:echo|printf|log\w*|warn\w*|write-\w+|[\"'])", lowered):
        return False
    fetch = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
    run = r"(?:sudo (?:-\w+ )?)?(?:\S{0,30}/)?(?:(?:ba|z|da)?sh|iex|invoke-expression|pwsh)\b"
    stdin = r"(?:python[\d.]*|node|ruby|perl)(?: -)?\s*(?:$|[;&|)\"'])"
    forms = (
        rf"{fetch}[^;&\n]{{0,500}}\|\s*(?:{run}|{stdin})",
        rf"(?:{run}|\beval|\bsource|python\S* -c|node -e|^\.)\s[^;&|\n]{{0,40}}(?:[$<]\(|`)\s*{fetch}",
        rf"{fetch}[^\n]{{0,300}}?(?:-o|>|--output) ?([^\s;&]{{2,200}}+)[^\n]{{0,300}}?"
        rf"(?:&&|;) ?(?:{run}|python\S*|node|chmod \S+)? ?(?:\./)?\1",
        r"\b(?:iex|invoke-expression)\b.{0,80}(?:downloadstring|iwr|irm|invoke-)",
    )
    return any(re.search(form, lowered) for form in forms)


def _danger(words: list[str], runner: str = "") -> Danger:
    while words and re.match(rf"\w+=[^{ANY}]*$|-|\d+[sm]?$" if runner else rf"\w+=[^{ANY}]*$", words[0]):
        words = words[1:]
    if not words:
        return Danger(Severity.MEDIUM, "read secrets") if runner == "env" else HARMLESS
    if words[0].startswith(ANY) or words[0].endswith(f"={ANY}"):
        return (
            Danger(Severity.MEDIUM, f"run any program through {runner}", "interpreter-allowed")
            if runner
            else _ANYTHING
        )
    program = re.sub(r"(?<=python)[\d.]+|(?<=pip)[\d.]+|\.exe$", "", words[0].rpartition("/")[2])
    if program.endswith(ANY):  # `git*` is `git *` and a little more.
        return _by_wild_program(words[0], program)
    command = " ".join([program, *words[1:]])
    for prefix in _RUNNERS:
        if f"{command} ".startswith(f"{prefix} ") or command == prefix + ANY:
            rest = command.removeprefix(prefix).split()
            return _danger(rest, prefix) if len(words) < 100 else _ANYTHING
    return _by_program(program, words[1:]) or _by_action(command) or _by_breadth(words, command)


def _by_wild_program(written: str, program: str) -> Danger:
    named = [
        name
        for name in (*_SHELLS, *_INTERPRETERS, *_NETWORK, "sudo", "rm", "git", "npm", "npx")
        if covers(program, name)
    ]
    if "/" in written and program == ANY:
        return Danger(Severity.MEDIUM, "run any program in that folder")
    candidates = named or [program.replace(ANY, "")]
    return max((_danger([name, ANY]) for name in candidates), key=lambda found: found.severity)


def _by_program(program: str, arguments: list[str]) -> Danger | None:
    if arguments and arguments[0] in ("--version", "--help"):
        return HARMLESS
    if (program, *arguments[:1]) in _ONLY_CHECKS:
        return HARMLESS
    operands = [word.lstrip("\"'") for word in arguments if not word.startswith("-") or ANY in word]
    inline = ANY in "".join(arguments) and any(flag in arguments for flag in ("-c", "-e", "--eval"))
    is_open = bool(operands) and operands[0].lstrip("-cemr").startswith(ANY)
    if program in ("sudo", "su", "doas"):
        return Danger(Severity.HIGH, "run commands as root", "unrestricted-shell" if is_open else "")
    if program in _SHELLS and (is_open or inline):
        return _ANYTHING._replace(action=f"run any shell command through {program}")
    if program in _INTERPRETERS and (is_open or inline):
        return Danger(Severity.MEDIUM, f"run any code through {program}", "interpreter-allowed")
    if program in _NETWORK:
        if any(re.match(r"(?:https?://)?(?:localhost|127\.0\.0\.1)[:/]", word) for word in operands):
            return HARMLESS
        anywhere = is_open or any(re.match(rf"https?://{ANY}", word) for word in operands)
        if anywhere:
            return Danger(
                Severity.MEDIUM, f"download from and send to any host with {program}", "downloader-allowed"
            )
        return Danger(Severity.MEDIUM, "reach the network")
    if program in ("rm", "remove-item") and any(
        is_wild(w) or w.startswith(("/", "~", "..")) for w in operands
    ):
        return Danger(
            Severity.MEDIUM, "delete any file" if is_open else "delete files", "deletion-allowed" * is_open
        )
    if program in _CLOUDS and not re.search(
        r"\b(?:describe|list|ls|show|status|logs|whoami)\b", " ".join(arguments)
    ):
        return Danger(Severity.MEDIUM, "change live systems")
    if any(is_secret_path(spell(word)) for word in operands):
        return Danger(Severity.MEDIUM, "read secrets")
    return None


def _by_action(command: str) -> Danger | None:
    start = command.partition(" ")[0]
    for action, prefixes in _ACTIONS.items():
        for prefix in (prefix for prefix in prefixes if prefix.startswith(start)):
            if covers(command, prefix) or meet(command, f"{prefix} {ANY}"):
                return Danger(Severity.MEDIUM, f"{action} ({prefix})")
    for action, prefixes in _OPEN_ACTIONS.items():
        for prefix in (prefix for prefix in prefixes if prefix.startswith(start)):
            if covers(command, f"{prefix} {ANY}"):
                return Danger(Severity.MEDIUM, f"{action} ({prefix})")
    return None


def _by_breadth(words: list[str], command: str) -> Danger:
    program = command.partition(" ")[0]
    if program in _BENIGN:
        return HARMLESS
    looks = re.search(r" (?:list|view|status|log|diff|show|get|describe|build|test|--dry-run)\b", command)
    if re.search(_RISKY_WORDS, command) and not looks:
        return Danger(Severity.MEDIUM)
    if command == f"{program} {ANY}" and "/" not in words[0]:
        return Danger(Severity.MEDIUM, f"run {spell(program)} with any arguments")
    if program in _SHELLS + _INTERPRETERS and len(words) > 1 and words[1].endswith(f"/{ANY}"):
        return Danger(Severity.MEDIUM, "run any script in that folder")
    return HARMLESS
