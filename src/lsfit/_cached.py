"""A property that is computed on first use."""

from __future__ import annotations

import functools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property
    from typing import Any
else:

    class cached_property(functools.cached_property):
        """Without the lock of Python 3.11, which costs as much as most figures do."""

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value


__all__ = ["cached_property"]
