"""Records to JSON and back. The JSON may come from anywhere, so reading checks every type."""

import base64
import struct
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from homolog.model.errors import SourceError
from homolog.model.harness import Json
from homolog.model.inventory import Sketch, Wording

T = TypeVar("T")


def dump(value: Any) -> Any:
    """Turn a record, and the records in it, into plain dicts and lists."""
    if type(value) in (str, int, bool, NoneType):
        return value
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        return list(map(dump, value)) if fields is None else dict(zip(fields, map(dump, value), strict=True))
    if isinstance(value, Wording):
        return _dump_wording(value)
    return value.value if isinstance(value, Enum) else value


def load(kind: type[T], value: object) -> T:
    """Build a record from what `dump` made of it. Unknown keys are left out."""
    try:
        return cast(T, _loader(cast(Any, kind))(value))
    except (TypeError, ValueError, KeyError, struct.error) as error:
        raise SourceError(f"its {kind.__name__.lower()} is damaged; run `homolog audit` again") from error


@cache
def _loader(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda value: value
    if kind is Wording:
        return _load_wording
    if origin is Literal:
        return lambda value: arguments[arguments.index(value)]
    if origin is UnionType:  # Always `X | None`.
        inner = _loader(arguments[0])
        return lambda value: None if value is None else inner(value)
    if origin is tuple:
        inner = _loader(arguments[0])
        return lambda value: tuple(map(inner, _expect(list, value)))
    if origin is dict:
        inner = _loader(arguments[1])
        return lambda value: {key: inner(entry) for key, entry in _expect(dict, value).items()}
    if issubclass(kind, tuple):
        fields = {name: _loader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda value: kind(
            **{name: fields[name](entry) for name, entry in _expect(dict, value).items() if name in fields}
        )
    return kind if issubclass(kind, Enum) else lambda value: _expect(kind, value)


def _expect(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _dump_wording(wording: Wording) -> Json:
    total, ceiling, hashes = wording.sketch
    packed = base64.b64encode(struct.pack(f"<{len(hashes)}I", *sorted(hashes))).decode()
    return {"sketch": {"total": total, "ceiling": ceiling, "hashes": packed}, "terms": wording.terms}


def _load_wording(value: Any) -> Wording:
    packed = base64.b64decode(value["sketch"]["hashes"], validate=True)
    hashes = struct.unpack(f"<{len(packed) // 4}I", packed)
    total, ceiling = (_expect(int, value["sketch"][key]) for key in ("total", "ceiling"))
    if max(hashes, default=0) > ceiling:
        raise ValueError(ceiling)
    terms = _loader(dict[str, int])(value["terms"])
    return Wording(lambda: Sketch(total, ceiling, frozenset(hashes)), lambda: terms)
