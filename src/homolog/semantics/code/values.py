"""What an expression may be worth, as far as constants, imports and the calls within one file show.

A name may hold any value that it is ever given, and a parameter any argument that the file ever passes for it.
"""

import posixpath
import time
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from homolog.semantics.code import libraries
from homolog.semantics.code.expressions import (
    Call,
    Either,
    Element,
    Expression,
    Items,
    Joined,
    Member,
    Module,
    Name,
    Passed,
    Source,
    Spread,
    Text,
    Unknown,
    Variable,
)
from homolog.semantics.code.findings import HOLE, environment_value, origin_of, unknown_value
from homolog.semantics.code.libraries import Act
from homolog.syntax.grammars import deadline_for

_MOST_VALUES = 64
_DEEPEST = 50
_LONGEST_TEXT = 20_000
_MOST_ITEMS = 100
_LONGEST_PATH = 120


class TooCostlyError(Exception):
    """Following a file's names takes far longer than its size warrants."""


class Value(NamedTuple):
    text: str = HOLE
    items: tuple[str, ...] | None = None  # If it is a list.
    path: str = ""  # How it is reached from a module or a built-in name, as in `requests.Session().get`.
    origin: str = ""  # Where it came from, if it was downloaded or decoded.
    line: int = 0  # Of the call that passed it to a function, if one did.

    @property
    def words(self) -> tuple[str, ...]:
        return (self.text,) if self.items is None else self.items


UNKNOWN = Value()


class Evaluator:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._variables: dict[tuple[str, Hashable], Variable] = {}
        self._known: dict[tuple[str, Hashable, bool], list[Value]] = {}
        self._depth = 0
        self._deadline = deadline_for(len(source.text))

    def values(self, expression: Expression) -> list[Value]:
        """Return one value at least."""
        if time.thread_time() > self._deadline:
            raise TooCostlyError
        return self._values(expression) or [UNKNOWN]

    def argument(self, call: Call, position: int, *keywords: str) -> list[Value]:
        """Return the values of an argument, given by name or by position. There are none if it is not given."""
        if named := self.keyword(call, *keywords):
            return named
        return self.values(call.arguments[position]) if position < len(call.arguments) else []

    def keyword(self, call: Call, *keywords: str) -> list[Value]:
        for keyword in keywords:
            if keyword in call.keywords:
                return self.values(call.keywords[keyword])
        return []

    def addresses(self, call: Call, act: Act) -> list[Value]:
        position = 1 if act is Act.REQUESTS_BY_METHOD else 0
        return self.argument(call, position, *libraries.ADDRESS_KEYWORDS) or [UNKNOWN]

    def _values(self, expression: Expression) -> list[Value]:
        """Return nothing for a name that is being worked out, so that `x = f(x)` adds no unknown value to `x`."""
        if isinstance(expression, Text):
            return [Value(expression.text)]
        if self._depth == _DEEPEST:
            return [UNKNOWN]
        self._depth += 1
        values = self._evaluate(expression)
        self._depth -= 1
        return _capped(values)

    def _evaluate(self, expression: Expression) -> list[Value]:
        match expression:
            case Name():
                return self._name(expression)
            case Module(name):
                return [Value(path=libraries.canonical(name))]
            case Member(base, name):
                keys = self.values(name)
                return [_member(value, key.text) for value in self._values(base) for key in keys]
            case Call():
                return self._call(expression)
            case Joined(parts):
                return self._join(parts)
            case Items(items):
                return self._list(items)
            case Spread(value):
                return self._values(value)
            case Element(value):
                return [
                    Value(word, origin=each.origin) for each in self._values(value) for word in each.words
                ]
            case Either(options):
                return self._either(options)
            case Passed(value, line):
                return [_passed_at(each, line) for each in self._values(value)]
            case Unknown(made_from):
                return [Value(origin=self._origin(made_from))]
        return [UNKNOWN]

    def _either(self, options: Sequence[Expression]) -> list[Value]:
        values = [value for option in options for value in self._values(option)]
        # In `os.getenv("URL") or "https://example.com"` the default says what is meant.
        if any(value.path == libraries.SETTING for value in values):
            return [value for value in values if value.path != libraries.SETTING] or values
        return values

    def _name(self, name: Name, *, called: bool = False) -> list[Value]:
        scope = self._source.scope_of(name)
        if scope is None:
            return [] if called else [_at_path(libraries.canonical(name.name))]
        key = (name.name, scope, called)
        if key not in self._known:
            self._known[key] = []
            if (name.name, scope) not in self._variables:
                self._variables[name.name, scope] = self._source.variable(name.name, scope)
            variable = self._variables[name.name, scope]
            self._known[key] = self._either(variable.returns) if called else self._held(name.name, variable)
        return self._known[key]

    def _held(self, name: str, variable: Variable) -> list[Value]:
        values = self._either(variable.values) or [UNKNOWN]
        for addition in variable.additions:
            values = _capped([_joined(value, more) for value in values for more in self.values(addition)])
        unknown = unknown_value(name)
        if unknown == HOLE:
            return values
        return [value._replace(text=unknown) if value.text.startswith(HOLE) else value for value in values]

    def _join(self, parts: Sequence[Expression]) -> list[Value]:
        values = [Value("")]
        for part in parts:
            following = self._values(part)
            values = _capped([_joined(value, more) for value in values for more in following])
        return values

    def _list(self, items: Sequence[Expression]) -> list[Value]:
        values = [Value(items=())]
        for item in items[:_MOST_ITEMS]:
            following = self.values(item)
            if not isinstance(item, Spread):
                following = [Value(each.text, origin=each.origin, line=each.line) for each in following]
            values = _capped([_joined(value, more) for value in values for more in following])
        return values

    def _origin(self, expressions: Sequence[Expression]) -> str:
        origins = (value.origin for expression in expressions for value in self._values(expression))
        return next(filter(None, origins), "")

    def _call(self, call: Call) -> list[Value]:
        if isinstance(call.callee, Name) and (returned := self._name(call.callee, called=True)):
            return returned
        if isinstance(call.callee, Member) and isinstance(call.callee.name, Text):
            receivers = self._values(call.callee.base)
            method = call.callee.name.text
            return [result for receiver in receivers for result in self._method(receiver, method, call)]
        return [result for callee in self._values(call.callee) for result in self._result(callee, call)]

    def _method(self, receiver: Value, method: str, call: Call) -> list[Value]:
        callee = _member(receiver, method)
        if libraries.act_of(callee.path) or callee.path in libraries.CONSTANTS:
            return self._result(callee, call)
        if method in libraries.KEEP_THE_VALUE:
            return [receiver]
        if method == "joinpath":
            return self._path([Text(receiver.text), *call.arguments])
        if method in ("with_name", "with_suffix"):
            return self._join([Text(posixpath.join(posixpath.dirname(receiver.text), HOLE)), *call.arguments])
        if method in ("glob", "rglob", "iterdir"):
            return self._path([Text(receiver.text), *(call.arguments or [Unknown()])])
        if method == "format":
            return [receiver._replace(text=libraries.with_holes(receiver.text))]
        if method == "split" and receiver.items is None and not call.arguments:
            return [receiver._replace(items=tuple(receiver.text.split()))]
        if method == "concat":
            return [_joined(receiver, more) for more in self._join(call.arguments)]
        if method == "join" and len(call.arguments) == 1:
            return [_with_separator(receiver, other) for other in self.values(call.arguments[0])]
        return self._result(callee, call)

    def _result(self, callee: Value, call: Call) -> list[Value]:
        if callee.path in libraries.CONSTANTS:
            return [Value(libraries.CONSTANTS[callee.path])]
        match act := libraries.act_of(callee.path):
            case Act.PASSES_ON:
                return self.argument(call, 0, "url")
            case Act.SPLITS:
                return [each._replace(items=tuple(each.text.split())) for each in self.argument(call, 0)]
            case Act.JOINS_PATH:
                return self._path(call.arguments)
            case Act.TAKES_FOLDER:
                return [_member(path, "parent") for path in self.argument(call, 0)]
            case Act.BUILDS_URL:
                return self.argument(call, 1) or self.argument(call, 0)
            case Act.IMPORTS:
                return [Value(path=libraries.canonical(name.text)) for name in self.argument(call, 0)]
            case Act.READS_VARIABLE:
                settings = [_setting(name.text) for name in self.argument(call, 0, "key")]
                return self.argument(call, 1, "default") or settings
            case Act.DECODES if libraries.decodes(callee.path, call):
                return [Value(origin=self._origin(call.arguments) or "decoded text")]
            case Act.REQUESTS | Act.REQUESTS_BY_METHOD:
                return [Value(origin=origin_of(url.text)) for url in self.addresses(call, act)]
        text = HOLE
        if act is Act.OPENS_CLIENT:  # A client stands for the address that its requests are relative to.
            text = next((each.text for each in self.keyword(call, *libraries.ADDRESS_KEYWORDS)), HOLE)
        path = f"{callee.path}()" if callee.path else ""
        return [Value(text, path=path, origin=callee.origin or self._origin(call.arguments))]

    def _path(self, parts: Sequence[Expression]) -> list[Value]:
        separated = [piece for part in parts for piece in (Text("/"), part)]
        return self._join(separated[1:])


def _capped(values: list[Value]) -> list[Value]:
    if len(values) < 2:
        return values
    distinct = list(dict.fromkeys(values))
    if len(distinct) > _MOST_VALUES:
        distinct = list(dict.fromkeys(value._replace(line=0) for value in distinct))
    if len(distinct) > _MOST_VALUES:
        return [*distinct[: _MOST_VALUES - 1], UNKNOWN]
    return distinct


def _passed_at(value: Value, line: int) -> Value:
    """The call that supplies a known value is a better place to point at than the function that uses it."""
    is_known = value.items is not None or value.text != HOLE
    return value._replace(line=line) if is_known and not value.line else value


def _at_path(path: str) -> Value:
    return Value(libraries.CONSTANTS.get(path, HOLE), path=path)


def _setting(name: str) -> Value:
    text = environment_value(name)
    return Value(text, path=libraries.SETTING if text == HOLE else "")


def _member(base: Value, name: str) -> Value:
    if base.path in libraries.ENVIRONMENTS and name != "get":
        return _setting(name)
    if name == "parent":
        return Value(posixpath.dirname(base.text) or HOLE)
    if name in ("name", "href") or (name in ("default", "promises") and base.path):
        return base
    if not base.path or len(base.path) > _LONGEST_PATH:
        return Value(origin=base.origin)
    return _at_path(libraries.canonical(f"{base.path}.{name}"))._replace(origin=base.origin)


def _joined(first: Value, second: Value) -> Value:
    origin, line = first.origin or second.origin, first.line or second.line
    if first.items is None and second.items is None:
        text = first.text + second.text
        return Value(text if len(text) < _LONGEST_TEXT else HOLE, origin=origin, line=line)
    words = second.words if first.text == "" else first.words + second.words
    return Value(items=words[:_MOST_ITEMS], origin=origin, line=line)


def _with_separator(receiver: Value, argument: Value) -> Value:
    """Join a list into a string. Python calls `join` on the separator, and JavaScript on the list."""
    listed, separator = (argument, receiver) if receiver.items is None else (receiver, argument)
    text = separator.text.join(listed.words)
    return Value(text if len(text) < _LONGEST_TEXT else HOLE, origin=listed.origin, line=listed.line)
