"""The browser code that the editor and the HTML export share, and the data that it draws."""

from pathlib import Path

from panoplan.errors import PanoplanError

FOLDER = Path(__file__).parent


def bundled(folder: Path, name: str) -> bytes:
    """A file that installing made from the scripts in `folder` and their libraries."""
    try:
        return (folder / "bundle" / name).read_bytes()
    except FileNotFoundError as cause:
        message = "the browser code is not built: install panoplan, or run python scripts/bundle.py"
        raise PanoplanError("not_built", message) from cause
