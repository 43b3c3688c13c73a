"""Sampling the weights' gradients changes neither their mean nor anything else."""

import copy

import pytest
import torch

from metaphor_allennlp.modules.sampled_gradients import sample_weight_gradients


@pytest.fixture
def layers(monkeypatch):
    monkeypatch.setattr("metaphor_allennlp.modules.sampled_gradients._FEWEST_ROWS", 1)
    torch.manual_seed(0)
    exact = torch.nn.Sequential(torch.nn.Linear(6, 8), torch.nn.Tanh(), torch.nn.Linear(8, 3))
    sampled = copy.deepcopy(exact)
    sample_weight_gradients(sampled, 0.25)
    return exact, sampled


def gradients(layers, inputs, scales):
    loss = (layers(inputs).float().square() * scales).sum()
    return torch.autograd.grad(loss, [inputs, layers[0].bias, layers[0].weight, layers[2].weight])


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_expected_gradient_is_the_exact_one(layers, bfloat16):
    exact, sampled = layers
    inputs, scales = torch.randn(4, 10, 6, requires_grad=True), torch.rand(4, 10, 1) ** 3
    with torch.autocast("cpu", enabled=bfloat16, cache_enabled=False):
        assert torch.equal(exact(inputs), sampled(inputs))
        right = gradients(exact, inputs, scales)
        draws = [gradients(sampled, inputs, scales) for _ in range(300)]
    assert exact.state_dict().keys() == sampled.state_dict().keys()
    assert torch.equal(draws[0][0], right[0]) and torch.equal(draws[0][1], right[1])
    for weight in (2, 3):
        errors = torch.stack([draw[weight] for draw in draws]) - right[weight]
        size = right[weight].norm()
        assert errors.mean(0).norm() < 0.05 * size and errors[0].norm() > 0.1 * size


def test_a_loss_of_zero_gives_gradients_of_zero(layers):
    found = gradients(layers[1], torch.randn(5, 6, requires_grad=True), 0)
    assert not any(each.any() for each in found)
