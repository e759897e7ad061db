"""The browser code that the editor and the HTML export share, and the data that it draws."""

from pathlib import Path

FOLDER = Path(__file__).parent
