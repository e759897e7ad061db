import hashlib
import io
import struct
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile, PngImagePlugin

from panoplan.panorama.loading import load_photo

pytestmark = pytest.mark.filterwarnings("error")

HEIC = Path(__file__).with_name("drawn-room.heic")
"""The `panorama` fixture at 512×256. It is stored, as encoding HEIC is slow."""


@pytest.fixture(scope="module")
def small(panorama):
    return cv2.resize(panorama, (512, 256), interpolation=cv2.INTER_AREA)


@pytest.fixture(scope="module")
def files(small, encode):
    image = Image.fromarray(small)
    deep = small[..., ::-1].astype(np.uint16) * 257
    return {
        "jpeg": encode(image),
        "progressive": encode(image, progressive=True),
        "cmyk": encode(image.convert("CMYK")),
        "mpo": encode(image, "MPO", quality=92, save_all=True, append_images=[image.reduce(4)]),
        "png": encode(image, "PNG"),
        "alpha": encode(np.dstack([small, small[..., 0]]), "PNG"),
        "palette": encode(image.quantize(), "PNG", transparency=bytes([128] * 9)),
        "png16": cv2.imencode(".png", deep)[1].tobytes(),
        "tiff": encode(image, "TIFF"),
        "tiff palette": encode(image.quantize(), "TIFF"),
        "tiff lzw": encode(image, "TIFF", compression="tiff_lzw"),
        "bigtiff": encode(image, "TIFF", big_tiff=True),
        "tiff16": cv2.imencode(".tif", deep)[1].tobytes(),
        "webp": encode(image, "WEBP", quality=95),
        "avif": encode(image, "AVIF", quality=90, speed=10),
        "heic": HEIC.read_bytes(),
        "bmp": encode(image, "BMP"),
    }


def difference(photo, pixels):
    return np.abs(photo.pixels.astype(int) - pixels).mean()


def test_every_format_gives_the_same_pixels(files, small):
    for name, data in files.items():
        is_lossy = name in ("jpeg", "progressive", "cmyk", "mpo", "webp", "avif", "heic")
        stored = Image.fromarray(small).quantize().convert("RGB") if "palette" in name else small
        assert difference(load_photo(data), stored) <= (1.6 if is_lossy else 0), name


@pytest.mark.parametrize("forgiving_host", [False, True])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
def test_cut_off_files_of_every_format(files, refusal, monkeypatch, capfd, share, forgiving_host):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", forgiving_host)
    for name, data in files.items():
        if name != "mpo":  # Its end is a second picture, which is not needed.
            assert refusal(data[: int(len(data) * share)]).code == "damaged_file", name
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("installed", [None, SimpleNamespace(__version__="1.4.0")])
@pytest.mark.parametrize("name", ["room.heic", "room.jpg"])
def test_heic_without_its_extra_gets_the_install_command(
    refusal, monkeypatch, tmp_path, installed, name
):
    monkeypatch.setitem(sys.modules, "pillow_heif", installed)
    (tmp_path / name).write_bytes(HEIC.read_bytes())
    error = refusal(tmp_path / name)
    assert error.code == "missing_extra"
    assert name in str(error) and 'pip install ".[heic]"' in str(error)


def test_cut_off_jpegs_that_decoders_accept(files, refusal):
    half = files["jpeg"][: len(files["jpeg"]) // 2]
    assert refusal(half + bytes(100_000)).code == "damaged_file"
    assert refusal(half + b"\xff\xd9").code == "damaged_file"


def test_data_after_a_jpeg_s_end_is_ignored(files, small):
    assert difference(load_photo(files["jpeg"] + b"a maker's trailer"), small) < 1.6


def test_grey_files(small, encode):
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    for data in (
        encode(grey, "PNG"),
        encode(np.dstack([grey, grey]), "PNG"),
        encode(grey.astype(np.uint16) * 257, "PNG"),
        encode((grey.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
        encode(grey.astype(np.float32) / 255, "TIFF"),
    ):
        assert difference(load_photo(data), grey[..., None]) == 0


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
def test_tags_are_found_in_every_format(small, encode, xmp, kind):
    packet = xmp(PosePitchDegrees=3, PoseRollDegrees=-4)
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", packet.decode())
    data = encode(small, kind, xmp=packet, pnginfo=text, tiffinfo={700: packet}, speed=10)
    assert load_photo(data).pose == load_photo(Image.open(io.BytesIO(data))).pose == (3, -4)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    {
        2: "FLIP_LEFT_RIGHT",
        3: "ROTATE_180",
        4: "FLIP_TOP_BOTTOM",
        5: "TRANSPOSE",
        6: "ROTATE_90",
        7: "TRANSVERSE",
        8: "ROTATE_270",
    }.items(),
)
def test_exif_orientation(small, encode, kind, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image = Image.fromarray(small).transpose(Image.Transpose[stored])
    data = encode(image, kind, exif=exif, speed=10, method=0)
    for source in (data, Image.open(io.BytesIO(data))):
        photo = load_photo(source, check=False)
        assert (photo.frame.width, photo.frame.height) == (512, 256)
        assert difference(photo, small) < 2.5


def test_every_kind_of_source(files, small, tmp_path):
    data, path = files["png"], tmp_path / "salón 客厅 1.JPG"
    path.write_bytes(data)
    with path.open("rb") as stream:
        stream.read(16)
        photos = [load_photo(s) for s in (path, str(path), data, bytearray(data), stream)]
    assert [photo.path for photo in photos] == [path, path, None, None, None]
    assert {photo.sha256 for photo in photos} == {hashlib.sha256(data).hexdigest()}
    path.unlink()
    assert all(np.array_equal(photo.at_width(4096), small) for photo in photos)


def test_arrays(small):
    for array in (
        small,
        np.asfortranarray(small),
        np.dstack([small, small[..., 0]]),
        small.astype(np.int64),
        small.astype(np.uint16) * 257,
        small / 255,
        (small / 255).astype(np.float16),
        small.astype(np.float32),
    ):
        assert difference(load_photo(array), small) == 0


def test_a_reused_buffer_does_not_change_a_loaded_photo(small):
    buffer, image = small.copy(), Image.fromarray(small)
    photos = load_photo(buffer), load_photo(image)
    buffer[:] = 0
    image.paste(0, (0, 0, 512, 256))
    assert all(np.array_equal(photo.at_width(512), small) for photo in photos)


def test_bad_arrays_and_objects(small, refusal):
    for array in (small.transpose(2, 0, 1), small[None], small[:0], small > 9, small - 128.0):
        assert refusal(array).code == "bad_array"
    assert refusal(small * np.nan).code == "bad_array"
    assert refusal(None).code == refusal(io.StringIO("a")).code == "bad_source"


def test_what_is_no_photo_is_named_in_one_line(tmp_path, refusal, small, encode):
    (tmp_path / "folder.jpg").mkdir()
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "page.jpg").write_text("<html>Not found</html>")
    (tmp_path / "thumbnail.jpg").write_bytes(encode(small[::2, ::2]))
    for name, code in {
        "absent.jpg": "missing_file",
        "folder.jpg": "not_a_file",
        "empty.jpg": "empty_file",
        "page.jpg": "not_an_image",
        "thumbnail.jpg": "too_small",
    }.items():
        error = refusal(tmp_path / name)
        assert error.code == code
        assert name in str(error) and "\n" not in str(error)


def test_too_many_pixels_are_refused_from_the_header(files, refusal):
    png = bytearray(files["png"])
    png[16:24] = struct.pack(">II", 22_700, 11_350)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    jpeg = files["jpeg"].replace(
        struct.pack(">HH", 256, 512), struct.pack(">HH", 30_000, 60_000), 1
    )
    assert refusal(png).code == refusal(jpeg).code == "too_large"
    assert refusal(np.broadcast_to(np.uint8(0), (20_000, 40_000, 3))).code == "too_large"


def test_the_host_s_pixel_limit_is_not_obeyed_and_is_put_back(small, files, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    for name, data in files.items():
        assert difference(load_photo(data), small) < 1.6, name
    assert Image.MAX_IMAGE_PIXELS == 1000


@pytest.mark.parametrize(("kind", "size"), [("JPEG", (4099, 2049)), ("BMP", (3300, 1650))])
def test_reducing_shifts_nothing(panorama, encode, kind, size):
    large = cv2.resize(panorama, size)
    photo = load_photo(encode(large, kind))
    assert (photo.frame.width, photo.frame.height) == size
    expected = cv2.resize(large, (1024, 512), interpolation=cv2.INTER_AREA)
    assert difference(photo, expected) < 0.7
    error = (photo.pixels.astype(float) - expected)[:, 800:]
    for slope in np.gradient(expected[:, 800:].astype(float), axis=(0, 1)):
        assert abs((error * slope).sum() / (slope**2).sum()) < 0.1  # Pixels of shift.


def test_reducing_averages_fine_detail(encode):
    stripes = np.tile(np.array([255, 0, 0], np.uint8), (384, 256))
    assert (load_photo(encode(stripes, "PNG"), width=256, check=False).pixels == 85).all()


def test_threads_share_nothing(files):
    with ThreadPoolExecutor(4) as pool:
        photos = list(pool.map(load_photo, files.values()))
    for photo, data in zip(photos, files.values(), strict=True):
        assert np.array_equal(photo.pixels, load_photo(data).pixels)
