"""The table of presets. A recipe's module is imported only when it is chosen."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from panoplan.errors import SettingsError
from panoplan.inference.models import BUILT_IN
from panoplan.system.plugins import is_plugin
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import build_settings, merge_layers

if TYPE_CHECKING:
    from panoplan.training.recipe import Recipe

_SHIPPED = "panoplan.training.shipped.recipe:ShippedRecipe"
_PAPERS = "panoplan.training.papers.recipe:PaperRecipe"
_PAPERS_BUILT_IN = "panoplan.training.papers.built_in:BuiltInRecipe"
PRESETS = {
    "fast": _SHIPPED,
    "accurate": _SHIPPED,
    "large": _SHIPPED,
    "ibarle": _PAPERS,
    "ricoh": _PAPERS,
    "horizonnet": _PAPERS,
    "led2net": _PAPERS,
    "lgtnet": _PAPERS,
}


def choose_recipe(given: Mapping[str, Any], run: Path | None = None) -> "Recipe[Any]":
    """The recipe for a user's settings, laid over those of the preset that they name or imply.

    If `run` was started already, it keeps its network although the preset may have moved on.
    """
    init = merge_layers(given).get("init")
    parent = {} if init is None else _settings_of(str(init))
    implied = {"preset": parent.get("preset", "fast"), "size": parent.get("size", "full")}
    chosen = implied | dict(given)
    preset = str(chosen["preset"])
    if preset not in PRESETS:
        raise SettingsError(
            "unknown_preset", f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}"
        )
    on_features = PRESETS[preset] == _PAPERS and chosen["size"] == "built-in"
    kind: type[Recipe[Any]] = resolve_name(_PAPERS_BUILT_IN if on_features else PRESETS[preset])
    defaults = kind.defaults(preset, str(chosen["size"]), init is not None)
    if run is not None and RunFolder(run).checkpoint.exists() and RunFolder(run).record.exists():
        defaults |= _as_started(kind, preset, RunFolder(run).read()["settings"])
    inherited = _architecture(kind, parent)
    for key, value in inherited.items():
        # A run may be someone else's, so it never gets to name a file to execute.
        if is_plugin(value) and key not in given:
            message = (
                f"uses the plug-in {value!r}; if you trust that file, name it with --set {key}=…"
            )
            raise SettingsError("plugin_not_named", message, init)
    return kind(build_settings(kind.settings_class, merge_layers(defaults, inherited, chosen)))


def _architecture(kind: "type[Recipe[Any]]", parent: Mapping[str, Any]) -> dict[str, Any]:
    """What a run takes over from the one that it starts from."""
    if "seed" not in parent:  # No run, or a built-in model, which is as its preset says.
        return {}
    # A run from before a key existed was made as the key's plain default says.
    fields = kind.settings_class.model_fields
    return {key: parent.get(key, fields[key].default) for key in kind.architecture_keys}


def _as_started(
    kind: "type[Recipe[Any]]", preset: str, stored: Mapping[str, Any]
) -> dict[str, Any]:
    if stored.get("preset") != preset:
        return {}
    fields = kind.settings_class.model_fields
    newer = {key: field.default for key, field in fields.items() if key not in stored}
    own = _architecture(kind, stored)
    return newer | {key: value for key, value in own.items() if not is_plugin(value)}


def _settings_of(model: str) -> dict[str, Any]:
    if PRESETS.get(model) == _SHIPPED:
        return {"preset": model}
    if model in BUILT_IN:
        return {"preset": model, "size": "built-in"}
    return RunFolder(Path(model)).read()["settings"]
