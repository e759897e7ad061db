"""The file names that are taken for photos. Importing this costs nothing."""

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".bmp"}
    | {".insp"}  # Never usable, but its owner should hear why instead of finding it skipped.
)
"""In lower case, with the dot. A file's content decides how it is read, never its suffix."""
