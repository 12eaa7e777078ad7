"""Judging by its words never misses a file that a script loads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from homolog.read.named import named_files
from homolog.semantics.code import analyse
from homolog.trees.folder import FolderTree

FILES = (
    *("kit/lib.sh", "kit/notes.md", "kit/bin/tool", "kit/my tool.py", "kit/helper.py", "kit/util.ts"),
    *("kit/pkg/__init__.py", "kit/pkg/__main__.py", "kit/web/index.js", "shared/common.sh", "shared/deep.py"),
)
# Each line of a script, and a file that it loads.
LINES = {
    "kit/run.sh": {
        'source "$DIR/lib.sh"': "kit/lib.sh",
        "true && . ./notes.md": "kit/notes.md",
        'exec "${HERE}/bin/tool" --now': "kit/bin/tool",
        "bash \\\n  ../shared/common.sh": "shared/common.sh",
        'python3 "my tool.py"': "kit/my tool.py",
        "python3 -m pkg": "kit/pkg/__main__.py",
    },
    "kit/run.py": {
        "from . import (\n    helper,\n)": "kit/helper.py",
        "import pkg": "kit/pkg/__init__.py",
        "from ..shared.deep import x": "shared/deep.py",
        'run(join("..",\n  "shared",  # up\n  "common.sh"))': "shared/common.sh",
        'run("li" "b.sh")': "kit/lib.sh",
        'run("\\x6cib.sh")': "kit/lib.sh",
    },
    "kit/run.js": {'import a from "./util.js";': "kit/util.ts", "require('./web');": "kit/web/index.js"},
}


@pytest.fixture
def tree(make_harness):
    return FolderTree(str(make_harness(dict.fromkeys(FILES, ""))))


@given(st.data())
def test_every_file_that_is_loaded_is_named(tree, data):
    path = data.draw(st.sampled_from(list(LINES)))
    lines = data.draw(st.lists(st.sampled_from(list(LINES[path])), min_size=1, max_size=3))
    script = "\n".join(lines) + "\n"
    found = [tree.find("kit", target) for target in analyse(path, script).loads]
    loaded = {each.path for each in found if each and each.path in FILES}

    named = named_files(tree, ["kit"], script, is_shell=path.endswith(".sh"))

    assert loaded >= {LINES[path][line] for line in lines}
    assert loaded <= named or named == {"/"}


def test_words_that_only_resemble_a_name_lead_nowhere(tree):
    script = 'echo "See notes.md for the helper, the lib and shared/common.sh"\n'
    assert named_files(tree, ["kit"], script, is_shell=True) == set()
