"""The names in each format of manifest."""

import pytest

from homolog.read.manifests import dependencies, read_package


@pytest.mark.parametrize(
    ("file_name", "text"),
    [
        ("package.json", '{"name": "x", "dependencies": {"a": "1"}, "devDependencies": {"b": "2"}}'),
        ("composer.json", '{"require": {"a": "1"}, "require-dev": {"b": "2"}}'),
        ("pyproject.toml", 'name = "x"\ndependencies = [\n "a[c]>=1",\n]\ndev = ["b"]'),
        ("Cargo.toml", '[package]\nname = "x"\n[dependencies]\na = "1"\n[dev-dependencies]\nb = "2"\n'),
        ("requirements.txt", "a==1\n# c\ngit+https://example.com/d\nb"),
        ("go.mod", "module x\nrequire example.com/a v1\nrequire (\n\texample.com/b v2\n)"),
        ("Gemfile", "source 'x'\ngem 'a'\n  gem \"b\", '1'"),
    ],
)
def test_dependencies(file_name, text):
    assert dependencies(file_name, text) == {"a", "b"}


def test_a_package():
    assert read_package('{"scripts": {"test": "t"}, "dependencies": {"a": "^1", "b": "1"}}') == (
        {"test"},
        ("a",),
    )
    assert read_package("[") == read_package('{"scripts": 1}') == (frozenset(), ())
