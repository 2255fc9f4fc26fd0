"""The verbs. Each is `VERB` in the module of its name, and serves every interface."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlmine.verbs.verb import Verb

_MODULES = [module.name for module in pkgutil.iter_modules(__path__)]


class _Verbs(Mapping[str, "Verb"]):
    """A verb loads when it is first asked for, so that it costs the others nothing."""

    def __getitem__(self, name: str) -> "Verb":
        module = importlib.import_module(f"{__name__}.{name}") if name in _MODULES else None
        verb: Verb | None = getattr(module, "VERB", None)
        if verb is None:
            raise KeyError(name)
        return verb

    def __iter__(self) -> Iterator[str]:
        return (name for name in _MODULES if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


VERBS: Mapping[str, "Verb"] = _Verbs()
