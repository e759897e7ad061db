"""Runs every check of the project, after installing what they need: `python scripts/check.py`.

Arguments go to pytest. Needs Python 3.11 or later, and Node.js for the glTF validator.
"""

import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
CHROMIUM_SETTING = "PANOPLAN_CHROMIUM"
PLAYWRIGHT_CHROMIUM = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""

Command = Sequence[str | Path]
STATIC_CHECKS: dict[str, Command] = {
    "ruff check": [BIN / "ruff", "check"],
    "ruff format": [BIN / "ruff", "format", "--check"],
    "import order": [BIN / "lint-imports"],
    "mypy": [BIN / "mypy"],
    "browser code": [BIN / "python", "scripts/check_pages.py"],
}


def run(name: str, command: Command, folder: Path = ROOT, live: bool = False) -> bool:
    """Runs one step. Unless it is `live`, its output is shown only if it fails."""
    started = time.monotonic()
    result = subprocess.run(
        command,
        cwd=folder,
        stdout=None if live else subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    passed = result.returncode == 0
    details = "" if passed else result.stdout or ""
    verdict = "ok" if passed else "FAILED"
    print(f"{details}{name}: {verdict} ({time.monotonic() - started:.0f} s)", flush=True)
    return passed


def install_package() -> bool:
    if not shutil.which("pip", path=BIN):
        venv.create(VENV, with_pip=True)
    # Compiling all of torch and Ray takes longer than compiling what the tests import.
    install = ["-m", "pip", "install", "--no-compile", "-e", ".[train,ifc,ray,heic,dev]"]
    tools = [BIN / "python", "scripts/bundle.py", "--tools"]
    return run("pip install", [BIN / "python", *install]) and run("npm ci", tools)


def install_validator() -> bool:
    npm = shutil.which("npm")
    if npm is None:
        print("npm: FAILED (install Node.js, which runs the glTF validator)")
        return False
    return run("npm install", [npm, "install", "--no-audit", "--no-fund"], ROOT / "tests" / "tools")


def has_chromium() -> bool:
    return bool(os.environ.get(CHROMIUM_SETTING) or shutil.which("chromium"))


def install_debian_chromium() -> None:
    """Where it can; Playwright's download serves everyone else."""
    release = Path("/etc/os-release")
    on_debian = release.exists() and "ID=debian" in release.read_text().split()
    if on_debian and os.geteuid() == 0 and not has_chromium():
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        run("apt-get update", ["apt-get", "update"])
        run("apt-get install", ["apt-get", "install", "-y", "--no-install-recommends", "chromium"])


def install_playwright_chromium() -> bool:
    if not run("playwright install", [BIN / "playwright", "install", "chromium"]):
        return False
    path = subprocess.check_output([BIN / "python", "-c", PLAYWRIGHT_CHROMIUM], text=True)
    os.environ[CHROMIUM_SETTING] = path.strip()
    return True


def install() -> bool:
    print(f"Installing into {VENV}", flush=True)
    with ThreadPoolExecutor() as pool:
        installs = [pool.submit(install_package), pool.submit(install_validator)]
        install_debian_chromium()
    return all(each.result() for each in installs) and (
        has_chromium() or install_playwright_chromium()
    )


def check(pytest_arguments: list[str]) -> list[str]:
    """The names of the checks that failed."""
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    for pool_size in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(pool_size, "1")  # The test processes already fill the cores.
    pytest: Command = [BIN / "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    with ThreadPoolExecutor(1) as pool:
        tests = pool.submit(run, "pytest", [*pytest, *pytest_arguments], live=True)
        failed = [name for name, command in STATIC_CHECKS.items() if not run(name, command)]
    return failed if tests.result() else [*failed, "pytest"]


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (Any Python may start this script.)
        sys.exit("panoplan needs Python 3.11 or later")
    failed = check(sys.argv[1:]) if install() else ["installation"]
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
