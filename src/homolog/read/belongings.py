"""Every file that counts, beyond those that a host reads: whose it is, and enough to tell whether it changed."""

import posixpath
from collections import deque
from collections.abc import Collection, Iterable, Iterator

from homolog.model import limits
from homolog.model.errors import LimitError
from homolog.model.files import File, Mode, Use
from homolog.model.items import Prompt
from homolog.model.skipped import Cause
from homolog.read.contents import contents_of
from homolog.read.file import Harvest, HostFile
from homolog.read.reading import Reading
from homolog.read.scripts import loaded_by, locate
from homolog.read.text import PromptText
from homolog.semantics.code import Language
from homolog.trees.names import is_foreign, is_project
from homolog.trees.tree import FILE, FOLDER, LINK, SUBMODULE, BlockedError, blob_digest, join

# A skill or a plugin may be a whole project's root. Then only these of its folders are the agent's.
_SKILL_FOLDERS = ("scripts", "references", "assets")
_PLUGIN_FOLDERS = ("scripts", "hooks", "agents", "commands", "skills", "monitors", "output-styles")
_MOST_LOADED = 200  # Outside a skill's folder, for one skill or command.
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
                self._claim(self._entry(real.path, name, set()), Use.LOOSE)

    def add_plugins(self) -> None:
        for folder in self._plugins:
            is_whole = bool(folder) and not is_project(self._tree.outline(folder))
            self._claim(
                self._under(folder) if is_whole else self._some(folder, _PLUGIN_FOLDERS), Use.SUPPORTING
            )

    def files_of(self, prompt: Prompt, text: PromptText, skill_folders: Collection[str]) -> tuple[str, ...]:
        """List a prompt's other files: a skill's folder, the scripts that it names, and what those load."""
        own = self._skill_files(prompt, skill_folders) if prompt.kind == "skill" else []
        if not (own or text.named_scripts):
            return ()
        file = HostFile(self.harvest, self._reading.surroundings, prompt.host, prompt.scope, prompt.path)
        paths = {*own, *self._named_scripts(file, prompt, text)}
        paths |= self._loaded_from_elsewhere(file, paths, set(own))
        paths.discard(prompt.path)
        self._claim(paths, Use.SUPPORTING)
        return tuple(sorted(paths))

    def files(self) -> tuple[File, ...]:
        self._claim(self._tree.links, Use.LOOSE)
        described = (self._describe(path, use) for path, use in sorted(self._uses.items()))
        return tuple(file for file in described if file)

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
        return [path for path in paths if _nearest(path, skill_folders, folder) == folder]

    def _named_scripts(self, file: HostFile, prompt: Prompt, text: PromptText) -> Iterator[str]:
        """A script among a host's or a plugin's files belongs to any prompt that names it.

        One elsewhere is the project's own, unless a skill or a command says to run it.
        """
        folders = [posixpath.dirname(prompt.path), prompt.scope, ""]
        for script in text.named_scripts:
            for path in locate(file, folders, [script.path]):
                if path in self._uses or (script.is_run and prompt.kind in ("skill", "command")):
                    yield path

    def _loaded_from_elsewhere(self, file: HostFile, scripts: set[str], own: set[str]) -> set[str]:
        found: set[str] = set()
        waiting = deque(sorted(scripts))
        while waiting:
            for path in self._loads(file, waiting.popleft(), own):
                if path not in scripts and path not in found:
                    found.add(path)
                    waiting.append(path)
            if len(found) > _MOST_LOADED:
                reason = f"has scripts that lead to more than the {_MOST_LOADED} files that are followed"
                file.skip_other(file.path, Cause.UNFOLLOWED, reason)
                break
        return found

    def _loads(self, file: HostFile, path: str, own: set[str]) -> list[str]:
        """List what a script loads. The project's own programs are not followed into the rest of its code."""
        described = self._describe(path, Use.SUPPORTING)
        if described is None or described.code is None:
            return []
        contents = contents_of(self._tree, path, self._tree.blob(path))
        is_shell = contents.analysis.language is Language.SHELL
        if path in own:
            # The whole of a skill's folder counts already, so only a way out of it is worth the search.
            ways_out = ("..", "source ", ". ", ".sh") if is_shell else ("../",)
            is_worth_it = any(sign in contents.text for sign in ways_out)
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
        tree = self._tree
        folder, _, name = path.rpartition("/")
        kind = tree.entries(folder)[name]
        if kind is LINK:
            named = blob_digest(tree.target(path).encode(errors="surrogateescape"))
            return File(path, use, Mode.LINK, named, named)
        if kind is SUBMODULE:
            return File(path, use, Mode.SUBMODULE, tree.target(path), tree.target(path))
        try:
            blob = tree.blob(path)
            contents = contents_of(tree, path, blob)
        except BlockedError as error:
            self._skip(path, error.cause, error.reason)
            return None
        return File(path, use, blob.mode, blob.digest, contents.text_digest, contents.code)

    def _skip(self, path: str, cause: Cause, reason: str) -> None:
        HostFile(self.harvest, self._reading.surroundings, "", "", path).skip_other(path, cause, reason)


def _nearest(path: str, skill_folders: Collection[str], otherwise: str) -> str:
    """Return the folder of the skill that a file lies in. One skill may lie inside another's folder."""
    if not path.startswith(join(otherwise, "")):
        return otherwise  # A link led there.
    folder = posixpath.dirname(path)
    while folder != otherwise and folder not in skill_folders:
        folder = posixpath.dirname(folder)
    return folder
