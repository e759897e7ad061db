"""How many cores this process may really use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from panoplan.errors import SettingsError


def cores_to_use(threads: int | None) -> int:
    """What a caller asked for, or else all that are available."""
    if threads is not None and threads < 1:
        raise SettingsError("bad_threads", f"threads must be 1 or more, not {threads}")
    return threads or available_cpus()


def available_cpus() -> int:
    """The cores allowed by the affinity mask and by a container's CPU limit; at least 1."""
    # Windows and macOS have no affinity call.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min([cores or 1, *map(math.ceil, cgroup_quotas(Path("/")))]))


def cgroup_quotas(root: Path) -> Iterator[float]:
    """Every limit, in cores, set on this process's control groups or on those above them."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, group = membership.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Version 2 has one tree, whose line names no controller.
        names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        own = Path(group.lstrip("/"))
        for level in (own, *own.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            with suppress(OSError, ValueError):  # Unlimited is "max" or -1, or has no file.
                text = " ".join((folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota / period
