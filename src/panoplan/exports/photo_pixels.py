"""Finds a layout's photo, makes sure that it is the same one, and decodes it for the exports."""

from dataclasses import replace

from panoplan.errors import ExportError, PhotoError
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import Array
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.panorama.loading import Photo, load_photo

EXPORT_WIDTH = 2048


def texture_pixels(layout: Layout, options: ExportOptions) -> Array | None:
    """As `photo_pixels`, or None if the photo is to be left out or the layout never had one."""
    has_photo = options.image is not None or layout.photo.path or layout.photo.sha256
    return photo_pixels(layout, options) if options.with_photo and has_photo else None


def photo_pixels(layout: Layout, options: ExportOptions) -> Array:
    """The whole sphere as RGB, not levelled, at most EXPORT_WIDTH wide. Do not write to it."""
    decoded = {} if options.decoded is None else options.decoded
    if "pixels" not in decoded:
        photo = _find_photo(layout, options)
        large_enough = photo.pixels.shape[1] >= min(EXPORT_WIDTH, photo.frame.width - 1)
        decoded["pixels"] = photo.pixels if large_enough else photo.at_width(EXPORT_WIDTH)
    return decoded["pixels"]


def attach_image(layout: Layout, options: ExportOptions) -> tuple[Layout, ExportOptions]:
    """The layout pointing at `options.image`, and the options holding it loaded."""
    photo = _find_photo(layout, options)
    same = photo.sha256 == layout.photo.sha256
    if not same:  # A resized copy, or the first photo of a typed layout.
        layout = replace(layout, frame=replace(photo.frame, levelling=layout.frame.levelling))
    if not same or (photo.path and photo is not options.image):
        layout = replace(layout, photo=PhotoReference(photo.path, photo.sha256))
    return layout, replace(options, image=photo)


def _find_photo(layout: Layout, options: ExportOptions) -> Photo:
    photo = options.image if isinstance(options.image, Photo) else _load(layout, options)
    if layout.photo.sha256 not in (None, photo.sha256) and not options.allow_changed_photo:
        message = (
            "not the photo that the layout was made from, or changed since; name the original "
            "with --image, or accept a retouched copy with --allow-changed-photo"
        )
        raise ExportError("photo_changed", message, photo.path)
    return photo


def _load(layout: Layout, options: ExportOptions) -> Photo:
    if options.image is not None:
        return load_photo(options.image, width=EXPORT_WIDTH, check=False, frame=layout.frame)
    path = layout.photo.path
    if path is None:
        message = "the layout does not say where its photo is; name it with --image"
        raise ExportError("photo_missing", message)
    if not path.is_file():
        message = "the layout's photo is not here; if it has moved, name it with --image"
        raise ExportError("photo_missing", message, path)
    try:
        return load_photo(path, width=EXPORT_WIDTH, check=False, frame=layout.frame)
    except PhotoError as cause:
        message = f"{cause.message}; name the layout's photo with --image"
        raise ExportError("photo_changed", message, path) from cause
