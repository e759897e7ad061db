"""Finds a layout's photo, makes sure that it is the same one, and decodes it for the exports."""

from dataclasses import replace
from pathlib import Path

from panoplan.errors import ExportError, PhotoError, SettingsError
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import Array
from panoplan.layout.home import Home, HomePhoto
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.panorama.identity import picture_digest
from panoplan.panorama.loading import Photo, load_photo
from panoplan.system.files import file_digest

EXPORT_WIDTH = 2048


def has_photo(shot: Layout | HomePhoto, options: ExportOptions) -> bool:
    """False for a layout that someone typed, unless it is given a photo."""
    return bool(options.image is not None or shot.photo.path or shot.photo.sha256)


def texture_pixels(layout: Layout, options: ExportOptions) -> Array | None:
    """As `photo_pixels`, or None if the photo is to be left out or the layout never had one."""
    wanted = options.with_photo and has_photo(layout, options)
    return photo_pixels(layout, options) if wanted else None


def photo_pixels(shot: Layout | HomePhoto, options: ExportOptions) -> Array:
    """The whole sphere as RGB, not levelled, at most EXPORT_WIDTH wide. Do not write to it."""
    # Only the latest is kept: a home's photos together would fill the memory.
    latest: dict[object, Array] = options.shared("pixels", dict)
    if shot.photo not in latest:
        photo = _find_photo(shot, options)
        latest.clear()
        latest[shot.photo] = _at_most(photo, EXPORT_WIDTH)
    return latest[shot.photo]


def home_photo_pixels(photo: HomePhoto, options: ExportOptions) -> Array | None:
    """As `photo_pixels`, or None for a spot that never had a photo."""
    if options.image is None and photo.loaded_photo:
        options = replace(options, image=photo.loaded_photo)
    return photo_pixels(photo, options) if has_photo(photo, options) else None


def sharp_pixels(photo: HomePhoto, options: ExportOptions, width: int) -> Array:
    """As `photo_pixels`, at most `width` wide, and not kept."""
    if options.image is None and photo.loaded_photo:
        options = replace(options, image=photo.loaded_photo)
    return _at_most(_find_photo(photo, options, width), width)


def _at_most(photo: Photo, width: int) -> Array:
    large_enough = photo.pixels.shape[1] >= min(width, photo.frame.width - 1)
    return photo.pixels if large_enough else photo.at_width(width)


def attach_folder(home: Home, options: ExportOptions) -> tuple[Home, ExportOptions]:
    """The home pointing at its photos in the folder `options.image`, wherever it has them."""
    folder = Path(options.image)
    if not folder.is_dir():
        message = "for a home, --image must name the folder that holds its photos"
        raise SettingsError("one_image_many_layouts", message, folder)
    by_name: dict[str, list[Path]] = {}
    for path in sorted(folder.absolute().rglob("*")):
        by_name.setdefault(path.name, []).append(path)

    def moved(photo: HomePhoto) -> HomePhoto:
        places = by_name.get(photo.photo.path.name, []) if photo.photo.path else []
        if len(places) > 1:
            places = [path for path in places if file_digest(path) == photo.photo.sha256] or places
        return replace(photo, photo=replace(photo.photo, path=places[0])) if places else photo

    storeys, loose = (
        tuple(replace(part, photos=tuple(map(moved, part.photos))) for part in parts)
        for parts in (home.storeys, home.loose)
    )
    return replace(home, storeys=storeys, loose=loose), replace(options, image=None)


def attach_image(layout: Layout, options: ExportOptions) -> tuple[Layout, ExportOptions]:
    """The layout pointing at `options.image`, and the options holding it loaded."""
    photo = _find_photo(layout, options)
    same = photo.sha256 == layout.photo.sha256
    if not _is_of(layout, photo):  # A resized copy, or the first photo of a typed layout.
        layout = replace(layout, frame=replace(photo.frame, levelling=layout.frame.levelling))
    if not same or (photo.path and photo is not options.image):
        reference = PhotoReference(photo.path, photo.sha256, picture_digest(photo.original))
        layout = replace(layout, photo=reference)
    return layout, replace(options, image=photo)


def _is_of(layout: Layout | HomePhoto, photo: Photo) -> bool:
    """Other tags leave it the same photo."""
    sha256, picture = layout.photo.sha256, layout.photo.picture_sha256
    return sha256 == photo.sha256 or bool(picture and picture == picture_digest(photo.original))


def _find_photo(
    layout: Layout | HomePhoto, options: ExportOptions, width: int = EXPORT_WIDTH
) -> Photo:
    photo = options.image if isinstance(options.image, Photo) else _load(layout, options, width)
    if not (layout.photo.sha256 is None or options.allow_changed_photo or _is_of(layout, photo)):
        message = (
            "not the photo that the layout was made from, or changed since; name the original "
            "with --image, or accept a retouched copy with --allow-changed-photo"
        )
        raise ExportError("photo_changed", message, photo.path)
    return photo


def _load(layout: Layout | HomePhoto, options: ExportOptions, width: int) -> Photo:
    if options.image is not None:
        return load_photo(options.image, width=width, check=False, frame=layout.frame)
    path = layout.photo.path
    if path is None:
        message = "the layout does not say where its photo is; name it with --image"
        raise ExportError("photo_missing", message)
    if not path.is_file():
        message = "the layout's photo is not here; if it has moved, name it with --image"
        raise ExportError("photo_missing", message, path)
    try:
        return load_photo(path, width=width, check=False, frame=layout.frame)
    except PhotoError as cause:
        message = f"{cause.message}; name the layout's photo with --image"
        raise ExportError("photo_changed", message, path) from cause
