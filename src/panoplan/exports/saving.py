"""Saving a layout or a home under the name that was asked for, by the rule for overwriting."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from panoplan.errors import ExportError
from panoplan.exports.exporters import export_bytes, export_file, export_files, format_of
from panoplan.exports.options import ExportOptions
from panoplan.exports.output_styles import keep_logo, style_of
from panoplan.exports.overwriting import FilesSeen, write_files
from panoplan.exports.pictured import marks_of, shows_another
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.persons_work import holds_persons_work, is_persons_work
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import StrPath, digest_of, real_path

Subject = Layout | Home


def save(
    subject: Subject, path: StrPath, options: ExportOptions, force: bool = False
) -> list[Path]:
    """What `Layout.save` and `Home.save` do: the files of the format that the extension picks."""
    path = Path(path)
    files = _apart_from_photos(export_file(subject, path, options), subject, options)
    is_json = format_of(path, subject) == "json"
    original = is_json and is_persons_work(subject)
    # A prediction does not replace the correction that was made from it.
    outdated = is_json and not original and isinstance(subject, Layout) and holds_persons_work(path)
    seen: FilesSeen = {} if outdated else subject.files_seen
    originals = [path] if original else []
    with _saying_what_is_kept():
        advice = "pass force=True"
        write_files(files, seen=seen, force=force, originals=originals, how_to_force=advice)
    if is_json:
        subject.files_seen[real_path(path)] = digest_of(files[path])
    return list(files)


def save_in_place(
    subject: Subject, path: Path, seen: FilesSeen, with_folders: bool = True
) -> FilesSeen:
    """Saves an edit to the JSON file that `seen` describes, and returns what describes it now."""
    options = ExportOptions(with_photo=with_folders, folder=real_path(path).parent)
    data = export_bytes(subject, "json", options)
    write_files({path: data}, seen=seen, originals=[path])
    return {real_path(path): digest_of(data)}


def save_formats(
    subject: Subject,
    base: StrPath,
    formats: Iterable[str],
    options: ExportOptions,
    force: bool = False,
) -> list[Path]:
    """Writes `<base>.<extension>` for each format, or nothing if any can't be made or placed."""
    files = _apart_from_photos(export_files(subject, base, formats, options), subject, options)
    sources = (path for path in files if real_path(path) in subject.files_seen)
    originals = list(sources) if is_persons_work(subject) else []
    marks = marks_of(subject)
    for path in () if force else files:
        if real_path(path) not in subject.files_seen and shows_another(path, marks):
            message = "is of another photo, so it is kept; save elsewhere, or pass --force"
            raise ExportError("would_overwrite", message, path)
    # With its style noted, a drawing that lies beside its layout follows later corrections.
    label = {"exported": True, "photos": marks, **style_of(options)}
    labels = {path: label for path in files if path.suffix != ".json"}
    with _saying_what_is_kept():
        written = write_files(
            files, seen=subject.files_seen, force=force, originals=originals, made_from=labels
        )
    if labels:
        keep_logo(options, Path(base).parent)
    return written


@contextmanager
def _saying_what_is_kept() -> Iterator[None]:
    """A layout and a picture have error codes of their own."""
    try:
        yield
    except ExportError as error:
        suffix = Path(error.source or "").suffix.lower()
        if error.code != "would_overwrite" or suffix not in (".json", *PHOTO_SUFFIXES):
            raise
        code = "would_overwrite_edits" if suffix == ".json" else "would_overwrite_photo"
        raise ExportError(code, error.message, error.source) from None


def _apart_from_photos(
    files: dict[Path, bytes], subject: Subject, options: ExportOptions
) -> dict[Path, bytes]:
    """`room.png` is both a likely photo and the name of its overlay. Even force spares it."""
    for photo in _photos(subject, options):
        for path in files:
            with suppress(OSError):  # One of the two is not there.
                if path.samefile(photo):
                    message = "is the photo itself, and is not overwritten; save to another folder"
                    raise ExportError("would_overwrite_photo", message, path)
    return files


def _photos(subject: Subject, options: ExportOptions) -> Iterator[StrPath]:
    shots = subject.photos if isinstance(subject, Home) else [subject]
    paths = [getattr(options.image, "path", options.image), *(shot.photo.path for shot in shots)]
    return (path for path in paths if isinstance(path, str | Path))
