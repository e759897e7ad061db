import numpy as np
import pytest

from panoplan import Predictor
from panoplan.benchmark.inputs import sample_pixels
from panoplan.errors import ModelError
from panoplan.geometry.frame import wrap_angle
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.place import place
from panoplan.joining.signature import Signature, signature
from panoplan.joining.verifier import Verifier, shipped_verifier


@pytest.fixture(scope="module")
def predictor():
    return Predictor("fast", threads=1)


def sign(predictor, pixels, **scale):
    analysis = predictor.analyse(pixels)
    return signature(analysis, predictor.predict(analysis, **scale))


def test_a_signature_survives_storing_and_ignores_the_scale(predictor):
    photo = sign(predictor, sample_pixels(1024))
    assert len(photo.rays) > 500
    assert Signature.from_bytes(photo.to_bytes()).key == photo.key
    assert sign(predictor, sample_pixels(1024), camera_height=1.2).key == photo.key


def test_a_turned_photo_gives_its_heading(predictor):
    pixels = sample_pixels(1024)
    photos = [sign(predictor, np.roll(pixels, columns, axis=1)) for columns in (0, 300)]
    first, second = place(photos).storeys[0].poses.values()
    assert abs(wrap_angle(second.heading - first.heading + 2 * np.pi * 300 / 1024)) < 0.01
    assert np.hypot(*np.subtract(first.position, second.position)) < 0.05


def test_a_model_without_the_backbone_still_gives_patches(make_model):
    photo = sign(Predictor(make_model(), threads=1), sample_pixels(512))
    assert np.linalg.norm(photo.patches, axis=-1) == pytest.approx(127, abs=2)


def test_offsets_compose_and_invert(rng):
    one, other = (Offsets.from_rows(rng.uniform(0.5, 2, (4, 5))) for _ in range(2))
    assert one.then(other).carry(2j) == pytest.approx(one.carry(other.carry(2j)))
    assert one.inverse().then(one.then(other)).rows == pytest.approx(other.rows)


def test_a_verifier_survives_storing_and_a_damaged_one_is_named(tmp_path):
    path, data = tmp_path / "verifier.npz", shipped_verifier().to_bytes()
    path.write_bytes(data)
    assert np.array_equal(Verifier.load(path).pairs.weights, shipped_verifier().pairs.weights)
    path.write_bytes(data[:1000])
    with pytest.raises(ModelError, match=r"verifier\.npz"):
        Verifier.load(path)
