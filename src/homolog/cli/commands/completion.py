"""Print a script that completes homolog's commands and flags in your shell.

bash   eval "$(homolog completion bash)"     in ~/.bashrc
zsh    eval "$(homolog completion zsh)"      in ~/.zshrc, after compinit
fish   homolog completion fish | source      in ~/.config/fish/config.fish
"""

from argparse import SUPPRESS, Namespace

from homolog.cli.commands import COMMANDS
from homolog.cli.main import load_command
from homolog.cli.output import write
from homolog.cli.parser import Parser

# A script runs whenever a shell starts, and listing every flag would import every command. So it holds no
# flags: when Tab is pressed, it gives homolog the command, the word before and the word so far, as `--line`.
_BASH = """\
_homolog() {
  local word="${COMP_WORDS[COMP_CWORD]}" offers="COMMANDS"
  if [ "$COMP_CWORD" -gt 1 ]; then
    offers=$(homolog completion bash --line="${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $word")
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _homolog homolog
"""
_FISH = """\
function __homolog_offers
  set -l words (commandline -opc)
  set -l word (commandline -ct)
  homolog completion fish --line="$words[2] $words[-1] $word"
end
complete -c homolog -n __fish_use_subcommand -f -a 'COMMANDS'
complete -c homolog -n 'not __fish_use_subcommand' -a '(__homolog_offers)'
"""
_SCRIPTS = {"bash": _BASH, "zsh": f"autoload -U bashcompinit && bashcompinit\n{_BASH}", "fish": _FISH}


def configure(parser: Parser) -> None:
    parser.add_argument("shell", choices=tuple(_SCRIPTS))
    parser.add_argument("--line", help=SUPPRESS)


def run(args: Namespace) -> int:
    if args.line is None:
        write(_SCRIPTS[args.shell].replace("COMMANDS", " ".join(COMMANDS)))
    else:
        write("".join(f"{offer}\n" for offer in _offers(args.line)))
    return 0


def _offers(line: str) -> list[str]:
    """List the flags or the values that could come next. With none, the shell offers files."""
    name, _, rest = line.partition(" ")
    previous, _, word = rest.partition(" ")
    if name not in COMMANDS or not (previous.startswith("-") or word.startswith("-")):
        return []
    _, parser = load_command(name)
    flags = parser.flags()
    return list(flags) if word.startswith("-") else flags.get(previous, [])
