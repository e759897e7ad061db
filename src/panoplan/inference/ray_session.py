"""Joins a Ray cluster, or starts a private one that talks to no other machine."""

import logging
import os
import secrets
import site
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from panoplan.errors import SettingsError
from panoplan.system.cpus import available_cpus

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


@contextmanager
def ray_session(address: str = "local", cpus: int | None = None) -> Iterator[None]:
    """`local` starts a cluster of `cpus` cores on loopback. Enter this before importing Ray."""
    local = address == "local"
    with ExitStack() as stack:
        if local:
            private = {
                "RAY_USAGE_STATS_ENABLED": "0",
                "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Means loopback, on every system.
                "RAY_AUTH_TOKEN": secrets.token_hex(32),  # Otherwise kept in the home folder.
            }
            stack.enter_context(_environment(private))
        import ray.data

        stack.callback(ray.shutdown)
        if local:
            workers = {"env_vars": {_HOME: str(Path.home())}}  # Their keys to object stores.
            with _environment(_quiet_home(Path(stack.enter_context(TemporaryDirectory())))):
                ray.init(
                    "local",
                    num_cpus=cpus or available_cpus(),
                    include_dashboard=False,
                    logging_level=logging.ERROR,
                    runtime_env=workers,
                )
        else:
            try:
                ray.init(address, logging_level=logging.ERROR)
            except (ConnectionError, ValueError) as cause:
                message = "no Ray cluster answers here; start one, or pass --ray local"
                raise SettingsError("no_cluster", message, address) from cause
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield


def _quiet_home(folder: Path) -> dict[str, str]:
    """Unless its home holds this file, Ray asks the clouds' metadata services where it runs.

    It does so even with usage statistics and the dashboard turned off.
    """
    (folder / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {_HOME: str(folder), "PYTHONUSERBASE": site.getuserbase()}


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
