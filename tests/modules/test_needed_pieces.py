"""Skipping the pieces that nothing reads changes no vector that is read, and no gradient."""

import pytest
import torch

from metaphor_allennlp.modules.tuned_encoder import TunedEncoder


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_what_is_read_and_its_gradients_stay_the_same(family, request):
    encoder = TunedEncoder(request.getfixturevalue(family), "float32").eval()
    long = [5 + place % 20 for place in range(2 * encoder.window)]
    sentences = [[7, 8, 9, 10, 11], [12], long]
    read = [slice(2, 4), slice(0, 1), slice(encoder.window - 3, encoder.window + 3)]
    direction = torch.randn(encoder.get_output_dim())

    def run(**options):
        vectors, wholes = encoder(sentences, **options)
        kept = torch.cat([each[part] for each, part in zip(vectors, read, strict=True)] + wholes)
        loss = (kept @ direction).mean()
        found = torch.autograd.grad(loss, list(encoder.parameters()), materialize_grads=True)
        return vectors[0][0], [kept, *found]

    (skipped, spared), (computed, whole) = run(read=read), run()
    torch.testing.assert_close(spared, whole, atol=1e-4, rtol=1e-4)
    assert computed.any() and not skipped.any()
