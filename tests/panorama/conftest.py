"""Drawn rooms, and the ways in which cameras and editors package them."""

import io
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

from panoplan.errors import PhotoError
from panoplan.geometry.frame import pose_rotation, turn_plan, yaw_rotation
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import sample_sphere, sphere_directions

PLANS = {
    "box": [(-1.6, 2.4), (2.7, 2.4), (2.7, -1.3), (-1.6, -1.3)],
    "centred": [(-2, 1.5), (2, 1.5), (2, -1.5), (-2, -1.5)],
    "slanted": [(-2, 2.2), (1, 2.2), (2.9, 0.6), (1.8, -1.7), (-2, -0.9)],
    "round": [(2.5 * np.sin(a) + 0.5, 2.5 * np.cos(a)) for a in np.arange(41) * 2 * np.pi / 41],
}


@cache
def _draw_room(plan="box", yaw_degrees=0.0, plain=False, width=1024):
    """A convex room with a panel on each long wall and cupboards below it, unless it is plain."""
    corners = turn_plan(np.array(PLANS[plan], float), np.radians(yaw_degrees))
    rays = sphere_directions(width * 3 // 2, width * 3 // 4)
    along = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(along, axis=1)
    along /= lengths[:, None]
    outward = along[:, ::-1] * [-1, 1]
    level = (
        rays[len(rays) // 2, :, :2] / np.linalg.norm(rays[len(rays) // 2, :, :2], axis=1)[:, None]
    )
    nearness = level @ outward.T / (corners * outward).sum(axis=1)
    wall, distance = nearness.argmax(axis=1), 1 / nearness.max(axis=1)
    share = ((level * distance[:, None] - corners[wall]) * along[wall]).sum(axis=1) / lengths[wall]
    z = 1.5 + distance * rays[..., 2] / np.linalg.norm(rays[..., :2], axis=-1)

    image = np.empty(rays.shape, np.uint8)
    if plain:
        image[:] = (232 + 6 * (wall % 2))[:, None]
        image[z > 2.7], image[z < 0] = 245, 224
    else:
        image[:] = np.random.default_rng(0).integers(150, 215, (len(corners), 3))[wall]
        image[(abs(share - 0.4) < 0.15) & (abs(z - 1.7) < 0.4)] = (240, 245, 250)
        for start in np.arange(0.1, 0.9, 0.2):
            image[(abs(share - start - 0.08) < 0.08) & (z < 0.9)] = (60, 40 + 80 * start, 50)
        image[z > 2.7], image[z < 0] = (235, 235, 230), (120, 85, 55)
    image = cv2.resize(image, (width, width // 2), interpolation=cv2.INTER_AREA)
    image.flags.writeable = False
    return image


@pytest.fixture(scope="session")
def draw_room():
    return _draw_room


@pytest.fixture(scope="session")
def panorama():
    return _draw_room("box", 20.0)


@pytest.fixture(scope="session")
def encode() -> Callable[..., bytes]:
    def encode(pixels, kind="JPEG", **options):
        image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
        file = io.BytesIO()
        image.save(file, kind, **({"quality": 92} if kind == "JPEG" else {}) | options)
        return file.getvalue()

    return encode


@pytest.fixture(scope="session")
def xmp() -> Callable[..., bytes]:
    def xmp(as_elements=False, crop=None, **tags):
        """`crop` is the full width and height, then the file's width, height and top."""
        if crop:
            names = ["FullPanoWidth", "FullPanoHeight", "CroppedAreaImageWidth"]
            names += ["CroppedAreaImageHeight", "CroppedAreaTop"]
            tags |= {f"{name}Pixels": value for name, value in zip(names, crop, strict=True)}
        elements = "".join(f"<GPano:{k}>{v}</GPano:{k}>\n" for k, v in tags.items())
        attributes = "".join(f' GPano:{k}="{v}"' for k, v in tags.items())
        return (
            '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
            '<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"'
            f"{'>' + elements if as_elements else attributes + '>'}"
            "</rdf:Description></rdf:RDF></x:xmpmeta>"
        ).encode()

    return xmp


@pytest.fixture(scope="session")
def snapshot():
    def snapshot(panorama, yaw=0.0, pitch=0.0, field=90.0, size=(800, 400)):
        """An ordinary photo taken inside a panorama. Angles are in degrees."""
        x, z = np.meshgrid(np.arange(size[0]) - size[0] / 2, size[1] / 2 - np.arange(size[1]))
        rays = np.stack([x, np.full_like(x, size[0] / 2 / np.tan(np.radians(field / 2))), z], -1)
        return sample_sphere(
            panorama, rays @ (yaw_rotation(np.radians(yaw)) @ pose_rotation(pitch, 0)).T
        )

    return snapshot


@pytest.fixture(scope="session")
def refusal() -> Callable[..., PhotoError]:
    def refusal(source, **options):
        with pytest.raises(PhotoError) as caught:
            load_photo(source, **options)
        return caught.value

    return refusal
