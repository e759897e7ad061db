import math

import pytest
import torch
from safetensors.torch import save_file
from torch.utils.data import default_collate

from panoplan.errors import ModelError
from panoplan.training.optimisation import Optimisation
from panoplan.training.papers.examples import column_targets
from panoplan.training.papers.extractor import BACKBONES, HeightCompression, widen
from panoplan.training.papers.heads import HEADS
from panoplan.training.papers.resnet import WrapConv, load_pretrained
from panoplan.training.papers.sequences import Attention, SwgBlock, relative_positions
from panoplan.training.papers.settings import PaperSettings
from panoplan.training.presets import choose_recipe

TINY = {"width": 64, "token_width": 8, "window": 4, "attention_heads": 1}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def count(module):
    return sum(each.numel() for each in module.parameters())


def untrained(preset, **settings):
    return choose_recipe({"preset": preset, "backbone_weights": "none", **settings})


@pytest.mark.parametrize(
    ("preset", "settings", "parameters", "columns"),
    [
        ("horizonnet", {}, 81_570_348, 1024),
        ("ricoh", {}, 81_578_548, 1024),
        ("led2net", {}, 81_570_348 - 1025 * 10, 256),
        ("lgtnet", {}, 119_345_699, 256),
        ("lgtnet", {"blocks": "WGSGSGWG"}, 136_140_579, 256),
        ("ibarle", {}, 119_345_699 - 257, 256),
    ],
)
def test_full_size_parameter_counts(preset, settings, parameters, columns):
    with torch.device("meta"):
        network = untrained(preset, **settings).build_network()
    assert sum(each.numel() for each in network.predicting_parameters()) == parameters
    assert count(network.extractor.backbone) == 23_508_032
    assert count(network.extractor.compressions) == 45_450_720
    assert network.head.columns == columns


def test_a_full_size_step_reaches_every_weight(l_room):
    """With all 81 million weights, on a strip of full height but a sixteenth of the width."""
    recipe = untrained("ricoh")
    network = recipe.build_network()
    network.head.columns = 64
    for compression in network.extractor.compressions:
        compression.tokens = 16
    example = {"input": torch.randint(256, (512, 64, 3)), **column_targets(l_room, 64)}
    optimisation = Optimisation(recipe.parameter_groups(network), recipe.settings, steps=1)
    sum(recipe.losses(network, default_collate([example])).values()).backward()
    assert all(each.grad.isfinite().all() for each in network.parameters())
    first = network.extractor.backbone.conv1.weight
    before = first.detach().clone()
    optimisation.apply_gradients(0)
    # Adam's first step moves each weight by the learning rate.
    assert (first - before).abs().median().item() == pytest.approx(4e-4, rel=0.01)


def test_the_papers_training_settings_are_the_defaults():
    def values(preset):
        each = untrained(preset).settings
        assert each.augmentations == ("stretch", "mirror", "roll", "gamma")
        return each.optimiser, each.learning_rate, each.schedule, each.batch_size, each.epochs

    assert values("ibarle") == values("lgtnet") == ("adam", 1e-4, "constant", 6, 1000)
    assert values("ricoh") == ("adam", 4e-4, "constant", 8, 400)
    assert values("horizonnet") == ("adam", 1e-4, "poly", 8, 300)
    assert values("led2net") == ("adam", 3e-4, "constant", 6, 200)


def test_convolutions_wrap_sideways_only():
    convolution = WrapConv(1, 1, 3)
    torch.nn.init.ones_(convolution.weight)
    spike = torch.zeros(1, 1, 4, 4)
    spike[..., 0, 0] = 1
    assert convolution(spike)[0, 0].tolist() == [[1, 1, 0, 1]] * 2 + [[0] * 4] * 2


def test_upsampling_wraps():
    assert widen(torch.tensor([[[0.0, 0, 4]]]), 6).tolist() == [[[1, 0, 0, 1, 3, 3]]]


def test_height_compression_has_horizonnets_shapes():
    with torch.device("meta"):
        compression = HeightCompression(512, rows=64, features=256, tokens=256)
        maps = torch.empty(1, 512, 64, 128)
        assert compression.layers(maps).shape == (1, 64, 4, 128)
        assert compression(maps).shape == (1, 256, 256)


def test_relative_positions():
    assert relative_positions(4, circular=True)[1].tolist() == [1, 0, 1, 2]
    assert relative_positions(3, circular=False).tolist() == [[2, 3, 4], [1, 2, 3], [0, 1, 2]]


@pytest.mark.parametrize(
    ("position_bias", "weights"),
    [("after_softmax", (0.75, 0.25 + math.log(3))), ("before_softmax", (0.5, 0.5))],
)
def test_attention_by_hand(position_bias, weights):
    attention = Attention(PaperSettings(**TINY, position_bias=position_bias), 2, circular=True)
    with torch.no_grad():
        attention.project.weight.copy_(torch.eye(8).repeat(3, 1))
        attention.merge.weight.copy_(torch.eye(8))
        attention.merge.bias.zero_()
        attention.table.copy_(torch.tensor([[0], [math.log(3)]]))
    # Two orthogonal tokens, each with a logit of ln 3 for itself and 0 for the other.
    size = math.sqrt(math.log(3) * math.sqrt(8))
    mixed = attention(size * torch.eye(2, 8)[None])[0, 0, :2] / size
    assert mixed.tolist() == pytest.approx(weights)


@pytest.mark.parametrize(
    ("kind", "reached"), [("W", [0, 1, 2, 3]), ("S", [0, 1, 14, 15]), ("G", list(range(16)))]
)
def test_which_tokens_a_block_lets_the_first_one_see(kind, reached):
    tokens = torch.randn(1, 16, 8, requires_grad=True)
    SwgBlock(PaperSettings(**TINY), kind)(tokens)[0, 0].sum().backward()
    assert tokens.grad[0].any(dim=1).nonzero().flatten().tolist() == reached


def test_the_boundary_head_starts_from_horizonnets_biases():
    outputs = HEADS["ricoh"](PaperSettings(**TINY))(torch.zeros(1, 16, 8))
    for name, start in {"corner_logit": -1, "ceiling": 0.478, "floor": -0.425}.items():
        assert outputs[name].tolist() == [pytest.approx([start] * 64)]
    assert outputs["normal"].shape == (1, 64, 2)


def test_ibarle_predicts_with_the_median_height_and_absolute_depths():
    head = HEADS["ibarle"](PaperSettings(**TINY))
    head.linear = torch.nn.Identity()
    outputs = head(torch.tensor([[[-2.0, 0.5]] * 13 + [[1.0, 9.0]] * 3]))
    assert outputs["ceiling"][0, [0, -1]].tan().tolist() == pytest.approx([0.25, 0.5])
    assert outputs["floor"][0, [0, -1]].tan().tolist() == pytest.approx([-0.5, -1])


def test_pretrained_weights_come_from_a_file_or_are_refused(tmp_path):
    source, target, other = (BACKBONES[name](None) for name in ("narrow", "narrow", "resnet18"))
    path = str(tmp_path / "weights.safetensors")
    save_file(source.state_dict() | {"fc.bias": torch.zeros(9)}, path)
    load_pretrained(target, path)
    torch.testing.assert_close(target.state_dict(), source.state_dict())
    with pytest.raises(ModelError, match="can't give this backbone its weights"):
        load_pretrained(other, path)
