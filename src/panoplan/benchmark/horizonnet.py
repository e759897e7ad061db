"""The peer that a photo's time is set against: HorizonNet's network, without its levelling."""

import time

import torch

from panoplan.benchmark.inputs import sample_pixels
from panoplan.benchmark.measuring import warm_seconds
from panoplan.system.cpus import available_cpus
from panoplan.training.presets import choose_recipe


def network_seconds() -> float:
    """One warm pass of the full-size preset in torch, as HorizonNet runs it, on all cores.

    Its weights are random, which changes nothing in its time.
    """
    recipe = choose_recipe({"preset": "horizonnet", "size": "full", "backbone_weights": "none"})
    network = recipe.build_network().eval()
    image = torch.from_numpy(sample_pixels(recipe.settings.width))[None]
    torch.set_num_threads(available_cpus())
    with torch.inference_mode():
        seconds = warm_seconds([lambda: network(image)] * 6)
    time.sleep(0.3)  # Its threads spin for a while, and would slow whatever is timed next.
    return seconds
