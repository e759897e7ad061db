"""Parts that a researcher supplies as `file.py:name`.

Loading one runs that file. So a reference may come from what the user typed or from the settings
file that they named, and never from a model or a run folder.
"""

import hashlib
import sys
from collections.abc import Callable, Mapping
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from panoplan.errors import SettingsError

_LOADING = RLock()


def is_plugin(reference: object) -> bool:
    return isinstance(reference, str) and reference.rpartition(":")[0].endswith(".py")


def choose_part(kind: str, name: str, built_in: Mapping[str, Any]) -> Any:
    """The built-in part called `name`, or the plug-in that it refers to."""
    if name in built_in:
        return built_in[name]
    if is_plugin(name):
        return load_plugin(name)
    raise SettingsError(
        f"unknown_{kind}",
        f"no {kind} is called {name!r}; choose from {', '.join(built_in)}, or give file.py:name",
    )


def load_plugin(reference: str) -> Callable[..., Any]:
    file, _, name = reference.rpartition(":")
    with _LOADING:
        part = getattr(_import_file(Path(file).expanduser()), name, None)
    if not callable(part):
        raise SettingsError("bad_plugin", f"it has no function or class called {name!r}", file)
    return part


def _import_file(path: Path) -> ModuleType:
    name = "panoplan_plugin_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        if spec is None or spec.loader is None or not path.is_file():
            raise SettingsError("bad_plugin", "no such Python file", path)
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise  # With its traceback, which the file's author needs.
    return sys.modules[name]
