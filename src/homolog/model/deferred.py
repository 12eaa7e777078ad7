"""Records whose fields wait until somebody reads them.

Most commands never look at a prompt's prohibitions, a script's effects or a harness's sketch, and each of
those takes a pass over the text. Apart from that, such a record behaves as any other: it compares by value,
and it pickles.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self


class Deferred:
    """A subclass names its fields by annotating them."""

    def __init__(self, **values: Any) -> None:
        self._work: dict[str, Callable[[], Any]] = {}
        vars(self).update(values)

    @classmethod
    def later(cls, **work: Callable[[], Any]) -> Self:
        """Make one from a function for each field. The functions must not need any file."""
        record = cls()
        record._work = work
        return record

    @classmethod
    def fields(cls) -> tuple[str, ...]:
        return tuple(cls.__annotations__)

    if not TYPE_CHECKING:  # A type checker would take every misspelt name for a field.

        def __getattr__(self, name: str) -> Any:
            work = vars(self).get("_work", {}).get(name)
            if work is None:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            value = vars(self)[name] = work()
            return value

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.fields()}

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.__getstate__() == other.__getstate__())

    def __hash__(self) -> int:
        return hash(type(self))  # Hashing the record that holds this one must not set the work off.

    def __repr__(self) -> str:
        return f"{type(self).__name__}(...)"
