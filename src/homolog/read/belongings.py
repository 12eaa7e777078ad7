"""Every file that counts, beyond those that a host reads: whose it is, and enough to tell whether it changed."""

import posixpath
from collections import deque
from collections.abc import Collection, Iterable, Iterator

from homolog.model import limits
from homolog.model.errors import LimitError
from homolog.model.files import File, Use
from homolog.model.inventory import Flaw
from homolog.model.items import Prompt
from homolog.model.skipped import Cause
from homolog.read.contents import Contents, contents_of, describe
from homolog.read.file import Harvest, HostFile
from homolog.read.reading import Reading
from homolog.read.scripts import loaded_by, locate
from homolog.read.text import PromptText
from homolog.semantics.code import Language
from homolog.semantics.file_kinds import is_example, is_inert
from homolog.trees.names import is_foreign, is_project
from homolog.trees.tree import FILE, FOLDER, LINK, SUBMODULE, BlockedError, join

# A skill or a plugin may be a whole project's root. Then only these of its folders are the agent's.
_SKILL_FOLDERS = ("scripts", "references", "assets")
_PLUGIN_FOLDERS = ("scripts", "hooks", "agents", "commands", "skills", "monitors", "output-styles")
_MOST_LOADED = 200  # Outside a skill's folder, for one skill or command.
_MOST_SIGNS = 100  # Looking for more words than this in a script is slower than parsing it.
_USES = list(Use)


class Belongings:
    def __init__(self, reading: Reading) -> None:
        self.harvest = Harvest()  # For what could not be followed or read.
        self._reading = reading
        self._tree = reading.tree
        self._uses: dict[str, Use] = dict.fromkeys(reading.definitions, Use.DEFINITION)
        self._plugins = sorted({folder for harvest in reading.harvests for folder in harvest.plugins})
        self._walked: dict[str, list[str]] = {}
        for harvest in reading.harvests:
            for path, use in harvest.claims:
                self._claim([path], use)

    def add_host_folders(self, folders: Iterable[str]) -> None:
        """Count every file under some paths, which may also name single files."""
        for folder in folders:
            parent, name = posixpath.split(folder)
            real = self._tree.find("", parent)
            if real and real.kind is FOLDER and name in self._tree.outline(real.path):
                is_excluded = folder in self._reading.excluded
                paths = [] if is_excluded else self._wanted(self._entry(real.path, name, set()))
                self._claim(paths, Use.LOOSE)

    def add_plugins(self) -> None:
        for folder in self._plugins:
            is_whole = bool(folder) and not is_project(self._tree.outline(folder))
            paths = self._wanted(self._under(folder) if is_whole else self._some(folder, _PLUGIN_FOLDERS))
            examples = _examples(paths, folder)
            self._claim(examples, Use.EXAMPLE)
            self._claim(set(paths) - examples, Use.SUPPORTING)

    def files_of(self, prompt: Prompt, text: PromptText, skill_folders: Collection[str]) -> tuple[str, ...]:
        """List a prompt's other files: a skill's folder, the scripts that it names, and what those load."""
        own = set(self._skill_files(prompt, skill_folders)) if prompt.kind == "skill" else set()
        if not (own or text.named_scripts):
            return ()
        file = HostFile(self.harvest, self._reading.surroundings, prompt.host, prompt.scope, prompt.path)
        examples = _examples(own, posixpath.dirname(prompt.path))
        paths = (own - examples) | set(self._named_scripts(file, prompt, text, examples))
        paths |= self._loaded(file, paths, own, examples)
        self._claim(examples, Use.EXAMPLE)
        self._claim(paths, Use.SUPPORTING)
        return tuple(sorted((paths | own) - {prompt.path}))

    def files(self) -> tuple[File, ...]:
        self._claim(self._wanted(self._tree.links), Use.LOOSE)
        described = (self._describe(path, use) for path, use in sorted(self._uses.items()))
        files = tuple(file for file in described if file)
        for file in files:
            if file.code and file.use is Use.SUPPORTING:
                contents = contents_of(self._tree, file.path, self._tree.blob(file.path))
                self.harvest.flaws += _script_flaws(file.path, contents)
        return files

    def _wanted(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path not in self._reading.excluded]

    def _claim(self, paths: Iterable[str], use: Use) -> None:
        rank = _USES.index(use)
        for path in paths:
            if path not in self._uses or _USES.index(self._uses[path]) > rank:
                self._uses[path] = use
        if len(self._uses) > limits.BELONGING_FILES:
            raise LimitError(
                f"{self._tree.source}: more than the limit of {limits.BELONGING_FILES:,} files in "
                "skills, plugins and hosts' folders"
            )

    def _skill_files(self, skill: Prompt, skill_folders: Collection[str]) -> list[str]:
        folder = posixpath.dirname(skill.path)
        names = self._tree.outline(folder)
        if len(names) == 1:
            return []
        is_root = folder == skill.scope
        if is_root and (is_project(names) or folder in self._plugins):
            paths = self._some(folder, _SKILL_FOLDERS)
        elif is_root:
            paths = self._some(folder, [name for name in names if not name.startswith(".")])
        else:
            paths = self._under(folder)
        return [path for path in self._wanted(paths) if _nearest(path, skill_folders, folder) == folder]

    def _named_scripts(
        self, file: HostFile, prompt: Prompt, text: PromptText, examples: set[str]
    ) -> Iterator[str]:
        """A script among a host's or a plugin's files belongs to any prompt that names it.

        One elsewhere is the project's own, and an example is only to be read, unless a prompt says to run it.
        """
        folders = [posixpath.dirname(prompt.path), prompt.scope, ""]
        for script in text.named_scripts:
            for path in locate(file, folders, [script.path]):
                if path in examples or self._uses.get(path) is Use.EXAMPLE:
                    belongs = script.is_run
                else:
                    belongs = path in self._uses or (script.is_run and prompt.kind in ("skill", "command"))
                if belongs:
                    yield path

    def _loaded(self, file: HostFile, scripts: set[str], own: set[str], examples: set[str]) -> set[str]:
        """Find the further files that some scripts load, and that those load in turn."""
        example_names = {
            posixpath.basename(path).partition(".")[0] for path in examples if not is_inert(path)
        }
        found: set[str] = set()
        elsewhere = 0
        waiting = deque(sorted(scripts))
        while waiting:
            script = waiting.popleft()
            for path in self._loads(file, script, script in own, example_names):
                if path not in scripts and path not in found:
                    found.add(path)
                    waiting.append(path)
                    elsewhere += path not in own
            if elsewhere > _MOST_LOADED:
                reason = f"has scripts that lead to more than the {_MOST_LOADED} files that are followed"
                file.skip_other(file.path, Cause.UNFOLLOWED, reason)
                break
        return found

    def _loads(self, file: HostFile, path: str, is_own: bool, example_names: set[str]) -> list[str]:
        """List what a script loads. The project's own programs are not followed into the rest of its code."""
        described = self._describe(path, Use.SUPPORTING)
        if described is None or described.code is None:
            return []
        contents = contents_of(self._tree, path, self._tree.blob(path))
        is_shell = contents.analysis.language is Language.SHELL
        if is_own:
            # A skill's own files count already, so only a way out, or to an example, is worth the search.
            ways_out = ("..", "source ", ". ", ".sh") if is_shell else ("../",)
            signs = (*ways_out, *example_names) if len(example_names) <= _MOST_SIGNS else ("",)
            is_worth_it = any(sign in contents.text for sign in signs)
        else:
            is_worth_it = is_shell or path in self._uses
        return loaded_by(file, path, contents) if is_worth_it else []

    def _some(self, folder: str, names: Iterable[str]) -> list[str]:
        entries = self._tree.outline(folder)
        return [path for name in names if name in entries for path in self._entry(folder, name, {folder})]

    def _under(self, folder: str, around: set[str] | None = None) -> list[str]:
        """List the files, links and submodules under a real folder, and those that its links lead to."""
        if folder not in self._walked:
            around = {folder, *(around or ())}
            try:
                names = list(self._tree.entries(folder))
            except BlockedError as error:
                self._skip(folder, error.cause, error.reason)
                names = []
            found = (path for name in names for path in self._entry(folder, name, around))
            self._walked[folder] = list(dict.fromkeys(found))
        return self._walked[folder]

    def _entry(self, folder: str, name: str, around: set[str]) -> list[str]:
        """`around` holds the folders that led here, which a link must not lead back into."""
        path = join(folder, name)
        kind = self._tree.entries(folder)[name]
        if name == ".git":
            return []
        if kind in (FILE, SUBMODULE):
            return [path]
        if kind is FOLDER and path not in around:
            return (
                self._under(path, around) if not is_foreign(folder, name) or self._tree.counts(path) else []
            )
        if kind is not LINK:
            return []
        target = self._tree.find(folder, name)
        if target and target.kind in (FILE, SUBMODULE):
            return [path, target.path]
        leads_back = target is None or target.path in around or path.startswith(join(target.path, ""))
        if target and target.kind is FOLDER and not leads_back and len(around) < limits.NESTING:
            return [path, *self._under(target.path, around)]
        return [path]

    def _describe(self, path: str, use: Use) -> File | None:
        try:
            return describe(self._tree, path, use)
        except BlockedError as error:
            self._skip(path, error.cause, error.reason)
            return None

    def _skip(self, path: str, cause: Cause, reason: str) -> None:
        HostFile(self.harvest, self._reading.surroundings, "", "", path).skip_other(path, cause, reason)


def _script_flaws(path: str, contents: Contents) -> Iterator[Flaw]:
    for line, tag in contents.tokens:
        yield Flaw("literal-secret", path, line, tag, "")
    for effect in contents.downloads_run:
        yield Flaw("script-runs-download", path, effect.line, posixpath.basename(path), effect.subject)


def _examples(paths: Iterable[str], folder: str) -> set[str]:
    start = join(folder, "")
    return {path for path in paths if path.startswith(start) and is_example(path.removeprefix(start))}


def _nearest(path: str, skill_folders: Collection[str], otherwise: str) -> str:
    """Return the folder of the skill that a file lies in. One skill may lie inside another's folder."""
    if not path.startswith(join(otherwise, "")):
        return otherwise  # A link led there.
    folder = posixpath.dirname(path)
    while folder != otherwise and folder not in skill_folders:
        folder = posixpath.dirname(folder)
    return folder
