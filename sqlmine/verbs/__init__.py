"""The verbs. Each is `VERB` in the module of its name, and serves every interface."""

import importlib
import pkgutil

from sqlmine.verbs.verb import Verb

_modules = (importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__))
VERBS: dict[str, Verb] = {m.VERB.name: m.VERB for m in _modules if hasattr(m, "VERB")}
