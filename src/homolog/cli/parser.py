"""Argument parsing that raises one-line errors, and the options that several commands share."""

import argparse
from functools import partial
from typing import Any, NoReturn

from homolog.model.errors import UsageError

SOURCE_HELP = "a folder, folder@REV, git URL, JSON file, store:NAME, or - for standard input"


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A fixed width spares argparse from importing shutil, a tenth of the quickest command's time.
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=100, max_help_position=32)
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        """Parse options and sources in any order."""
        args, extra = self.parse_known_intermixed_args(arguments)
        flags = [word.partition("=")[0] for word in extra if word.startswith("-")]
        if flags:
            self.error(f"unknown flag {flags[0]}{did_you_mean(flags[0], list(self.flags()))}")
        if extra:
            self.error(f"unexpected argument {extra[0]}")
        return args

    def flags(self) -> dict[str, list[str]]:
        """Return each long flag, with the values that it takes if they are few."""
        known = self._option_string_actions.items()
        return {flag: list(map(str, action.choices or ())) for flag, action in known if flag.startswith("--")}

    def add_format(self, *others: str) -> None:
        self.add_argument(
            "--format", choices=("text", "json", "markdown", *others), default="text", help="default: text"
        )

    def add_store(self) -> None:
        self.add_argument("--store", metavar="PATH", help="default: $HOMOLOG_STORE, else your data folder")

    def add_weights(self) -> None:
        self.add_argument(
            "--weights", metavar="C,K,J", help="for cosine, categorical and jaccard; default: 0.6,0.25,0.15"
        )


def did_you_mean(word: str, known: list[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean {match}?" for match in get_close_matches(word, known, n=1))
