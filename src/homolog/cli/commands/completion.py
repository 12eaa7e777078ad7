"""Print a script that completes homolog's commands and flags in your shell.

bash   eval "$(homolog completion bash)"     in ~/.bashrc
zsh    eval "$(homolog completion zsh)"      in ~/.zshrc, after compinit
fish   homolog completion fish | source      in ~/.config/fish/config.fish
"""

from argparse import Namespace
from collections.abc import Iterator

from homolog.cli.commands import COMMANDS
from homolog.cli.main import load_command
from homolog.cli.output import write
from homolog.cli.parser import Parser


def configure(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(args: Namespace) -> int:
    flags = {name: load_command(name)[1].flags() for name in COMMANDS}
    lines = _fish(flags) if args.shell == "fish" else _bash(flags)
    write("autoload -U bashcompinit && bashcompinit\n" * (args.shell == "zsh") + "\n".join(lines) + "\n")
    return 0


def _bash(flags: dict[str, dict[str, list[str]]]) -> Iterator[str]:
    yield '_homolog() {\n  local word="${COMP_WORDS[COMP_CWORD]}" offers=""'
    yield '  case "$COMP_CWORD ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $word" in'
    yield f'    "1 "*) offers="{" ".join(flags)}" ;;'
    for name, options in flags.items():
        for flag, choices in options.items():
            if choices:
                yield f'    *" {name} {flag} "*) offers="{" ".join(choices)}" ;;'
        yield f'    *" {name} "*" -"*) offers="{" ".join(options)}" ;;'
    yield '  esac\n  COMPREPLY=($(compgen -W "$offers" -- "$word"))\n}'
    yield "complete -o default -F _homolog homolog"


def _fish(flags: dict[str, dict[str, list[str]]]) -> Iterator[str]:
    yield f"complete -c homolog -n __fish_use_subcommand -f -a '{' '.join(flags)}'"
    for name, options in flags.items():
        for flag, choices in options.items():
            values = f" -x -a '{' '.join(choices)}'" if choices else ""
            yield f"complete -c homolog -n '__fish_seen_subcommand_from {name}' -l {flag[2:]}{values}"
