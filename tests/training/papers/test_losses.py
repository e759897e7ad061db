"""Each loss against values worked out by hand.

Four columns look along the diagonals, from back left. Depths √2 trace the square (±1, ±1), whose
edges are its left, front, right and back walls. Doubling the second depth moves (-1, 1) to (-2, 2).
"""

import math

import pytest
import torch

from panoplan.geometry.room import Room
from panoplan.training.papers.examples import column_targets
from panoplan.training.papers.losses import LOSSES, depth_steps, normal_turns, wall_normals
from panoplan.training.papers.network import LayoutNetwork
from panoplan.training.papers.objective import objective
from panoplan.training.papers.settings import PaperSettings

T = torch.tensor
ROOT_2, ROOT_10 = math.sqrt(2), math.sqrt(10)
SQUARE = {"depth": T([[1.0, 1, 1, 1]]) * ROOT_2, "ratio": T([[0.75] * 4])}
KITE = {"depth": T([[1.0, 2, 1, 1]]) * ROOT_2, "ratio": T([[0.75, 0.75, 0.95, 0.55]])}
# The kite's first two edges, (-1, 3) and (3, -1), each lean by this much.
LEAN = math.atan(1 / 3)
SHARED = {"depth": 0.9 * ROOT_2 / 4, "height": 0.1 * 0.4 / 4, "normal": 0.1 * (1 - 3 / ROOT_10) / 2}


def terms(name, outputs, targets, **settings):
    found = LOSSES[name](outputs, targets, PaperSettings(**settings))
    return {key: float(value) for key, value in found.items()}


def test_targets_are_horizontal_distances_at_column_centres_in_camera_heights():
    targets = column_targets(Room([[-2, 4], [4, 4], [4, -2], [-2, -2]], 2, 3.5), 4)
    assert targets["depth"].tolist() == pytest.approx([ROOT_2, ROOT_2, 2 * ROOT_2, ROOT_2])
    assert targets["ratio"].tolist() == [0.75] * 4


def test_ricohs_normals_give_the_angles_of_its_example():
    normals = column_targets(Room([[-2, 2], [2, 2], [2, -2], [-2, -2]], 1.6, 3), 16)["normal"]
    left_front_right_back = normals[[4, 8, 12, 0]]
    angles = torch.atan2(left_front_right_back[:, 1], left_front_right_back[:, 0]).rad2deg() % 360
    assert angles.tolist() == pytest.approx([0, 270, 180, 90])


def test_equation_6():
    wanted = [[3 / ROOT_10, 1 / ROOT_10], [-1 / ROOT_10, -3 / ROOT_10], [-1, 0], [0, 1]]
    torch.testing.assert_close(wall_normals(KITE["depth"]), T([wanted]))


def test_equation_8():
    turns = [math.acos(-0.6), math.acos(1 / ROOT_10), math.acos(0), math.acos(1 / ROOT_10)]
    torch.testing.assert_close(normal_turns(wall_normals(KITE["depth"])), T([turns]))
    torch.testing.assert_close(depth_steps(KITE["depth"]), T([[ROOT_2, -ROOT_2, 0, 0]]))


def test_equations_2_7_and_9():
    # The turns are off by 2, 1, 0 and 1 leans; the depth steps by √2 twice.
    gradient = 0.1 * (4 * LEAN + 2 * ROOT_2) / 4
    assert terms("ibarle", KITE, SQUARE) == pytest.approx(SHARED | {"gradient": gradient}, rel=1e-5)
    assert terms("ibarle", KITE, SQUARE, gradient_loss=False) == pytest.approx(SHARED, rel=1e-5)


def test_lgtnets_gradient_compares_the_sines_either_side():
    # Sines (3/√10, -1/√10, -1, 0) against (1, 0, -1, 0).
    gradient = 0.1 * (2 * (1 / ROOT_10) + 2 * (1 - 3 / ROOT_10)) / 4
    assert terms("lgtnet", KITE, SQUARE) == pytest.approx(SHARED | {"gradient": gradient}, rel=1e-5)


@pytest.mark.parametrize("scale", [1.0, 0.0])
def test_flat_walls_and_collapsed_rooms_have_finite_gradients(scale):
    targets = column_targets(Room([[-2, 2], [2, 2], [2, -2], [-2, -2]], 1.6, 3), 256)
    targets = {name: values[None] for name, values in targets.items()}
    depth = (targets["depth"] * scale).requires_grad_()
    sum(LOSSES["ibarle"](targets | {"depth": depth}, targets, PaperSettings()).values()).backward()
    assert depth.grad.isfinite().all()


def test_ricoh_sums_five_means_and_horizonnet_two():
    outputs = {"ceiling": T([[0.5, 0.7]]), "floor": T([[-0.5, -0.5]])}
    outputs |= {"corner_logit": T([[0, math.log(3)]]), "normal": T([[[1, 0.2], [0, -0.4]]])}
    targets = {"ceiling": T([[0.5, 0.5]]), "floor": T([[-0.9, -0.3]])}
    targets |= {"corner": T([[0.3, 1]]), "normal": T([[[1.0, 0], [1, 0]]])}
    corner = (math.log(2) + math.log(4 / 3)) / 2
    ricoh = {"ceiling": 0.1, "floor": 0.3, "corner": corner, "nx": 0.5, "ny": 0.3}
    assert terms("ricoh", outputs, targets) == pytest.approx(ricoh)
    assert sum(terms("horizonnet", outputs, targets).values()) == pytest.approx(0.2 + corner)


def test_led2net_compares_depths():
    outputs = {"ceiling": T([[math.atan(0.25)]]), "floor": T([[-math.pi / 4]])}
    targets = {"depth": T([[2.5]]), "ratio": T([[0.75]])}
    assert terms("led2net", outputs, targets) == pytest.approx({"ceiling": 0.5, "floor": 1.5})


def echo(**changes):
    """A network whose depths and ratios are its tokens' two channels."""
    settings = PaperSettings(width=64, token_width=8, window=4, **changes)
    network = LayoutNetwork(torch.nn.Identity(), settings)
    network.read = lambda tokens: {"depth": tokens[..., 0], "ratio": tokens[..., 1]}
    return network, settings


def test_equation_10_weights_the_whole_loss_of_each_synthetic_sample():
    torch.manual_seed(0)
    network, settings = echo(avg=True, csmix=True, normal_weight=0, gradient_loss=False)
    tokens = 1 + torch.rand(4, 16, 8)
    network.appearance.restyle = lambda features: features + 3
    # Every depth is off by 1 and every ratio by 2, however columns move with their labels.
    targets = {"depth": tokens[..., 0] + 1, "ratio": tokens[..., 1] + 2}
    found = objective(network, tokens, targets, settings)
    assert found.pop("avg_autoencoder") > 0
    wanted = {"depth": 0.9, "height": 0.2, "normal": 0, "avg": 0.1 * 1.9, "csmix": 0.01 * 1.1}
    assert {key: float(value) for key, value in found.items()} == pytest.approx(wanted)


def test_all_three_additions_switch_off():
    network, settings = echo(avg=False, csmix=False, gradient_loss=False)
    tokens = torch.ones(2, 16, 8)
    found = objective(network, tokens, network.read(tokens), settings)
    assert list(found) == ["depth", "height", "normal"]
