"""Finds a layout's photo, makes sure that it is the same one, and decodes it for the exports."""

from dataclasses import replace

import numpy as np

from panoplan.errors import ExportError, PhotoError
from panoplan.formats.options import ExportOptions
from panoplan.formats.record import LayoutRecord, PhotoReference
from panoplan.geometry.frame import Array, PhotoFrame, y_to_latitude
from panoplan.panorama.loading import Photo, load_photo

EXPORT_WIDTH = 2048


def texture_pixels(record: LayoutRecord, options: ExportOptions) -> Array | None:
    """As `photo_pixels`, or None if the photo is to be left out or the layout never had one."""
    has_photo = options.image is not None or record.photo.path or record.photo.sha256
    return photo_pixels(record, options) if options.with_photo and has_photo else None


def photo_pixels(record: LayoutRecord, options: ExportOptions) -> Array:
    """The whole sphere as RGB, not levelled, at most EXPORT_WIDTH wide. Do not write to it."""
    decoded = {} if options.decoded is None else options.decoded
    if "pixels" not in decoded:
        photo = _find_photo(record, options)
        large_enough = photo.pixels.shape[1] >= min(EXPORT_WIDTH, photo.frame.width - 1)
        decoded["pixels"] = photo.pixels if large_enough else photo.at_width(EXPORT_WIDTH)
    return decoded["pixels"]


def attach_image(
    record: LayoutRecord, options: ExportOptions
) -> tuple[LayoutRecord, ExportOptions]:
    """The record pointing at `options.image`, and the options holding it loaded."""
    photo = _find_photo(record, options)
    same = photo.sha256 == record.photo.sha256
    if not same:  # A resized copy, or the first photo of a typed layout.
        record = replace(record, frame=replace(photo.frame, levelling=record.frame.levelling))
    if not same or (photo.path and photo is not options.image):
        record = replace(record, photo=PhotoReference(photo.path, photo.sha256))
    return record, replace(options, image=photo)


def latitude_range(frame: PhotoFrame) -> tuple[float, float]:
    """The latitudes of a photo's top and bottom edges, before levelling."""
    edges = np.array([0, frame.height]) + frame.top - 0.5
    top, bottom = y_to_latitude(edges, frame.sphere_height).clip(-np.pi / 2, np.pi / 2)
    return float(top), float(bottom)


def is_cropped(frame: PhotoFrame) -> bool:
    return frame.sphere_height - frame.height > 0.5


def _find_photo(record: LayoutRecord, options: ExportOptions) -> Photo:
    photo = options.image if isinstance(options.image, Photo) else _load(record, options)
    if record.photo.sha256 not in (None, photo.sha256) and not options.allow_changed_photo:
        message = (
            "not the photo that the layout was made from, or changed since; name the original "
            "with --image, or accept a retouched copy with --allow-changed-photo"
        )
        raise ExportError("photo_changed", message, photo.path)
    return photo


def _load(record: LayoutRecord, options: ExportOptions) -> Photo:
    # The layout knows what a cropped photo covers, even where the file's tags do not say.
    top, bottom = np.degrees(latitude_range(record.frame))
    coverage = f"{top:.4f},{bottom:.4f}" if is_cropped(record.frame) else None
    if options.image is not None:
        return load_photo(options.image, width=EXPORT_WIDTH, coverage=coverage, check=False)
    path = record.photo.path
    if path is None:
        message = "the layout does not say where its photo is; name it with --image"
        raise ExportError("photo_missing", message)
    if not path.is_file():
        message = "the layout's photo is not here; if it has moved, name it with --image"
        raise ExportError("photo_missing", message, path)
    try:
        return load_photo(path, width=EXPORT_WIDTH, coverage=coverage, check=False)
    except PhotoError as cause:
        message = f"{cause.message}; name the layout's photo with --image"
        raise ExportError("photo_changed", message, path) from cause
