import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from huggingface_hub import constants

from panoplan import Predictor
from panoplan.benchmark.inputs import sample_pixels
from panoplan.errors import ModelError
from panoplan.evaluation.metrics import iou_3d
from panoplan.inference.backbone import Backbone
from panoplan.inference.backbone_graphs import IMAGE_DEVIATION, IMAGE_MEAN
from panoplan.inference.backbone_hub import CHECKPOINTS, build_backbone, fetched_backbone
from panoplan.inference.stretched_pass import STRETCH, unstretched
from panoplan.joining.patches import full_patches
from panoplan.panorama.view import view_latitudes
from panoplan.synthetic.generate import render_room

IMAGE = np.ascontiguousarray(sample_pixels(224, 0))


@pytest.mark.parametrize("size", CHECKPOINTS)
def test_each_backbone_is_dinov2(size):
    from transformers import AutoModel

    model = AutoModel.from_pretrained(CHECKPOINTS[size].repository).eval()
    pixels = torch.tensor((IMAGE - IMAGE_MEAN) / IMAGE_DEVIATION).float()
    with torch.no_grad():
        wanted = model(pixels.permute(2, 0, 1)[None]).last_hidden_state[0, 1:]
    found = torch.tensor(Backbone((12,), 1, size=size).features(IMAGE)).flatten(0, 1)
    assert torch.cosine_similarity(found, wanted).mean() > 0.95


def test_the_shipped_backbone_can_be_rebuilt(tmp_path):
    build_backbone("small", tmp_path)
    shipped, rebuilt = (Backbone((3, 12), 1, each).features(IMAGE) for each in (None, tmp_path))
    assert rebuilt == pytest.approx(shipped, abs=1e-3)


def test_large_needs_the_hub_only_once(tmp_path, monkeypatch):
    folder = fetched_backbone("base")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    assert fetched_backbone("base") == folder
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    with pytest.raises(ModelError, match=r"dinov2-base.*go online once") as refusal:
        Predictor("large", threads=1)
    assert refusal.value.code == "download_failed"


def test_a_wrong_download_builds_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(CHECKPOINTS, "small", replace(CHECKPOINTS["small"], sha256="0" * 64))
    with pytest.raises(ModelError, match="wrong checksum"):
        build_backbone("small", tmp_path)
    assert not list(tmp_path.iterdir())


def test_large_names_its_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "panoplan.inference.backbone_hub")
    monkeypatch.setitem(sys.modules, "filelock", None)
    with pytest.raises(ModelError, match=r"\.\[large\]"):
        Predictor("large", threads=1)


def test_a_stretched_look_reads_back_as_the_room_itself():
    latitudes = view_latitudes(176)[:88][::-1]
    wanted = np.linspace(0.2, 1.2, 96)
    seen = np.roll(np.arctan(np.tan(wanted) / STRETCH), 24)
    rows = np.exp(-0.5 * ((latitudes[:, None] - seen) / 0.01) ** 2)
    found = unstretched((rows / rows.sum(axis=0))[None])[0]
    assert found.sum(axis=0) == pytest.approx(1, abs=1e-5)
    assert latitudes @ found == pytest.approx(wanted, abs=0.004)


def test_large_finds_a_room_and_gives_the_joining_what_accurate_does():
    rendered = render_room(4242, 1)
    large, accurate = (Predictor(model, threads=1) for model in ("large", "accurate"))
    seen = large.analyse(rendered.image)
    assert iou_3d(rendered.room, large.predict(seen).room) > 0.92
    assert np.array_equal(full_patches(seen), full_patches(accurate.analyse(rendered.image)))
