"""One photo of a batch: settle its layout, and bring its outputs up to date."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from panoplan.errors import ExportError
from panoplan.exports.output_names import numbered
from panoplan.exports.overwriting import may_replace
from panoplan.exports.saving import save_in_place
from panoplan.exports.updating import update_outputs
from panoplan.inference.batch.drafting import Draft, Drafter, Job, NameTaken, is_corrected
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.outcome import Outcome, Status
from panoplan.inference.batch.receipt import Receipt, claim, is_handed_on, write_receipt
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import to_document
from panoplan.layout.persons_work import is_persons_work
from panoplan.system.files import file_digest, is_file


def process_photo(photo: FoundPhoto, job: Job) -> Outcome:
    """Never raises: a failure is an outcome too."""
    return finish(_draft(photo, job), job)


def draft_only(photo: FoundPhoto, job: Job) -> Draft | Outcome:
    """The first half of `process_photo`, to be held for long, so without the photo's pixels."""
    draft = _draft(photo, job)
    if isinstance(draft, Outcome):
        return draft
    return replace(draft, layout=replace(draft.layout, loaded_photo=None))


def finish(draft: Draft | Outcome, job: Job) -> Outcome:
    if isinstance(draft, Outcome):
        return draft
    try:
        return _write(draft, job)
    except Exception as error:
        return Outcome.failure(draft.photo.path, error, draft.photo.name)


def _draft(photo: FoundPhoto, job: Job) -> Draft | Outcome:
    names = chain([photo.name], numbered(photo.name))
    while True:
        named = replace(photo, name=next(names))
        try:
            draft = Drafter(named, job).draft()
            if draft.first and not claim(job.out / named.name, Receipt(draft.layout, draft.run)):
                draft = replace(Drafter(named, job).draft(), first=False)
            return draft
        except NameTaken:
            continue
        except Exception as error:  # Even a fault of ours must not cost the rest of the batch.
            return Outcome.failure(photo.path, error, named.name)


def _write(draft: Draft, job: Job) -> Outcome:
    photo, layout, options = draft.photo, draft.layout, job.options
    base, remarks = job.out / photo.name, list(draft.remarks)
    file = base.with_name(f"{base.name}.json")
    if not (options.force or may_replace(file, seen=layout.files_seen)):
        raise ExportError("edited_meanwhile", "was just corrected; run this again", file)
    formats = [format for format in options.output_formats if format != "json"]
    has_file = "json" in options.output_formats or is_file(file)
    if draft.reshot and draft.saved and is_persons_work(draft.saved) and not options.force:
        remarks.append(_set_aside(file))
    if has_file and not _is_saved(draft, base, options.with_photo):
        formats.append("json")
    if draft.original:
        _rescale_original(*draft.original, layout)
    style = replace(options.export_options, image=layout.loaded_photo)
    is_copy = draft.original is not None
    updated = update_outputs(layout, base, formats, style, force=options.force, is_copy=is_copy)
    write_receipt(base, Receipt(layout, draft.run))

    paths = [*([file] if has_file else []), *(path for path in updated.files if path != file)]
    status: Status = "done" if updated.changed else "unchanged"
    return Outcome(
        photo.path,
        "corrected" if is_corrected(layout) else status,
        photo.name,
        replace(layout, loaded_photo=None),
        tuple(path.relative_to(job.out).as_posix() for path in paths),
        message=" ".join([*remarks, *updated.remarks]) or None,
        by_product=draft.by_product,
    )


def _is_saved(draft: Draft, base: Path, with_folders: bool) -> bool:
    """Whether a person's file says all this already. It is then left just as they saved it."""
    saved, layout = draft.saved, draft.layout
    if saved is None or draft.reshot or not is_persons_work(saved):
        return False
    known = replace(layout.photo, picture_sha256=saved.photo.picture_sha256)
    photo = known if saved.photo.sha256 else saved.photo
    new = to_document(replace(layout, photo=photo), base.parent if with_folders else None)
    return new == to_document(saved, base.parent)


def _rescale_original(file: Path, original: Layout, layout: Layout) -> None:
    """A new height goes into the file that a person works on, or the editor would not show it."""

    def scale_of(layout: Layout) -> tuple[Any, ...]:
        return layout.scale, layout.camera_height, layout.room_height

    if scale_of(original) != scale_of(layout):
        rescaled = replace(layout, photo=original.photo, name=original.name)
        with suppress(ExportError):  # It is read-only, or was just edited. OUT's copy is right.
            save_in_place(rescaled, file, original.files_seen, not is_handed_on(file))


def _set_aside(file: Path) -> str:
    kept = file.replace(file.with_suffix(f".corrected-{(file_digest(file) or '')[:8]}.json"))
    return f"The photo has changed. The layout corrected for the old one is kept as {kept.name}."
