"""AVG and CSMix against values worked out by hand."""

import math

import pytest
import torch

from panoplan.training.appearance import (
    AppearanceVariation,
    adain,
    column_statistics,
    prior_divergence,
    statistics_loss,
)
from panoplan.training.column_mix import ColumnMix

T = torch.tensor


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_equation_3():
    first = T([[0.0, 0], [1, 1]]), T([[1.0, 1], [2, 2]])
    second = T([[3.0, 4], [1, 1]]), T([[6.0, 13], [2, 2]])
    assert statistics_loss(first, second) == (5 + 13 + 0) / 2


def test_equation_4_works_per_channel_over_the_columns():
    features = T([[[1.0, 10], [3, 30]]])  # Means 2 and 20, deviations 1 and 10.
    restyled = adain(features, mean=T([[5.0, 0]]), deviation=T([[2.0, 3]]))
    torch.testing.assert_close(restyled, T([[[3.0, -3], [7, 3]]]))


def test_the_divergence_from_the_prior():
    # N(1, 1) gives 1/2, and N(0, 4) gives (4 - 1 - ln 4)/2.
    assert prior_divergence(T([[1.0, 0]]), T([[0, math.log(4)]])) == pytest.approx(1.306853)


def test_the_autoencoder_and_the_features_do_not_train_each_other():
    module, features = AppearanceVariation(4), torch.randn(2, 8, 4, requires_grad=True)
    (module.restyle(features) * torch.randn(2, 8, 4)).sum().backward()
    assert features.grad.any()
    assert all(each.grad is None for each in module.parameters())
    features.grad = None
    module.loss(features).backward()
    assert features.grad is None
    assert all(each.grad.any() for each in module.parameters())


def test_sampled_styles_come_to_resemble_real_ones():
    module = AppearanceVariation(2, latent=2, hidden=16, kl_weight=0.25)
    optimiser = torch.optim.Adam(module.parameters(), 0.02)
    for _ in range(200):
        optimiser.zero_grad()
        module.loss(3 + torch.randn(32, 1, 1) + 0.5 * torch.randn(32, 64, 2)).backward()
        optimiser.step()
    mean, deviation = column_statistics(module.restyle(torch.randn(500, 8, 2)))
    assert (mean.mean(), deviation.mean()) == pytest.approx((3, 0.5), abs=0.3)
    assert 0.5 < mean.std() < 1.5


def test_equation_5_swaps_runs_across_the_seam():
    mix = ColumnMix(6, partner=T([1, 0]), start=T([1, 5]), partner_start=T([5, 1]), width=T([2, 2]))
    values = T([[0, 1, 2, 3, 4, 5], [10, 11, 12, 13, 14, 15]])
    wanted = T([[0, 15, 10, 3, 4, 5], [2, 11, 12, 13, 14, 1]])
    assert mix(values).equal(wanted)
    assert mix(values[..., None].expand(2, 6, 3)).equal(wanted[..., None].expand(2, 6, 3))
    assert mix(values.repeat_interleave(4, 1)).equal(wanted.repeat_interleave(4, 1))


@pytest.mark.parametrize(("shares", "widths"), [((0, 1), range(1, 8)), ((0.25, 0.5), (2, 3, 4))])
def test_drawn_mixes_are_exchanges_within_the_width_range(shares, widths):
    values = torch.arange(400 * 8).view(400, 8)
    mixed = ColumnMix.draw(400, 8, shares)(values)
    assert mixed.flatten().sort().values.equal(values.flatten())
    assert set((mixed != values).sum(dim=1).tolist()) == set(widths)


def test_a_sample_without_a_partner_mixes_with_itself():
    mix = ColumnMix.draw(3, 64)
    (alone,) = (mix.partner == torch.arange(3)).nonzero()[0]
    assert mix.start[alone] != mix.partner_start[alone]
