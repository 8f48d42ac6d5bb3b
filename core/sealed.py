"""Catches a misspelt name where it is assigned to."""

from typing import TYPE_CHECKING, ClassVar

from tain.core.errors import suggestion


class Sealed:
    """Takes no new attribute once it has set `_is_sealed`. A user's own subclass takes any."""

    _called: ClassVar[str]  # in the error
    _advice: ClassVar[str] = ""  # for a name that is like none of its own
    _is_sealed = False

    if not TYPE_CHECKING:  # or type checkers would allow any name

        def __setattr__(self, name, value):
            known = self.__dict__
            if name in known:
                known[name] = value
                return
            if self._is_sealed and not hasattr(type(self), name) and type(self).__module__.startswith("tain."):
                hint = suggestion(name, (each for each in dir(self) if not each.startswith("_")))
                raise AttributeError(f"{self._called} has no attribute {name!r}.{hint or self._advice}")
            object.__setattr__(self, name, value)
