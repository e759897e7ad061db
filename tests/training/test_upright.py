from panoplan.datasets.pixels import load_sample_photo
from panoplan.datasets.reading import open_dataset
from panoplan.geometry.frame import pose_rotation
from panoplan.inference.backbone import WIDTH, Backbone
from panoplan.inference.upright import PROBE_TAPS, UprightProbe
from panoplan.panorama.view import sample_view
from panoplan.training.recipe import Reporter
from panoplan.training.upright import UprightSettings, rebuild


def test_a_rebuilt_probe_tells_its_rooms_upright_from_upside_down(tmp_path):
    settings = UprightSettings(rooms=4, homes=0, threads=1)
    probe = UprightProbe(rebuild(settings, tmp_path, None, Reporter()))
    pixels = load_sample_photo(open_dataset(tmp_path / "rooms").samples[0]).pixels
    backbone, odds = Backbone(PROBE_TAPS, threads=1, tiles=4), []
    for roll in (0, 180):
        features = backbone.features(sample_view(pixels, pose_rotation(0, roll), 504, 252))
        taps = features.reshape(18, 36, -1, WIDTH).transpose(2, 0, 1, 3)
        odds.append(probe.odds(dict(zip(PROBE_TAPS, taps, strict=True)))[0])
    assert odds[0] > odds[1]
