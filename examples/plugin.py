"""One of each part that can be replaced. `plugin.toml` beside this file shows how to name them.

panoplan train DATASET --config examples/plugin.toml -o runs/mine
panoplan evaluate DATASET --model runs/mine --fitter examples/plugin.py:fit_convex
"""

import numpy as np
import shapely
import torch
from torch import nn

from panoplan.geometry.frame import plan_points
from panoplan.geometry.polygon import as_clockwise
from panoplan.training.papers.resnet import WrapConv
from panoplan.walls.boundaries import ceiling_ratio, floor_distances, room_from_plan


class PlainBackbone(nn.Module):
    """Normalised images (B, 3, H, W) to a list of maps (B, C, h, w), each w dividing W/4."""

    def __init__(self, settings):
        super().__init__()
        self.stages = nn.ModuleList(
            nn.Sequential(
                WrapConv(inputs, outputs, size, stride), nn.BatchNorm2d(outputs), nn.ReLU()
            )
            for inputs, outputs, size, stride in [(3, 16, 5, 4), (16, 32, 3, 2)]
        )

    def forward(self, image):
        fine = self.stages[0](image)
        return [fine, self.stages[1](fine)]


class LogDepthHead(nn.Module):
    """Tokens (B, N, D) to `ceiling` and `floor` latitudes (B, columns), and what its loss needs."""

    def __init__(self, settings):
        super().__init__()
        self.columns = settings.tokens
        self.linear = nn.Linear(settings.token_width, 2)

    def forward(self, tokens):
        log_depth, log_ratio = self.linear(tokens).unbind(-1)
        return {
            "ceiling": torch.atan(torch.exp(log_ratio - log_depth)),
            "floor": -torch.atan(torch.exp(-log_depth)),
            "log_depth": log_depth,
            "log_ratio": log_ratio,
        }


def relative_loss(outputs, targets, settings):
    """Named scalars, which are logged and summed. Near and far walls count alike."""
    return {
        "depth": (outputs["log_depth"] - targets["depth"].log()).abs().mean(),
        "height": (outputs["log_ratio"] - targets["ratio"].log()).abs().mean(),
    }


def shuffle_colours(pixels, room, rng):
    """A uint8 RGB panorama and its Room in, the same out. Draw only from `rng`."""
    return pixels[..., rng.permutation(3)], room


def fit_convex(evidence):
    """Evidence to a Room: here, the floor line's convex hull."""
    plan = plan_points(evidence.longitudes, floor_distances(evidence))
    hull = shapely.MultiPoint(plan).convex_hull.simplify(0.05)
    corners = np.array(hull.exterior.coords[:-1])
    return room_from_plan(as_clockwise(corners), ceiling_ratio(evidence))
