import pytest
import torch

from metaphor_allennlp.modules.seq2seq_encoders.bilstm import PaddedBiLstm


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("precision", ["auto", "bfloat16"])
def test_small_gradients_survive_on_a_gpu(precision):
    torch.manual_seed(0)
    inputs = torch.randn(4, 7, 16)
    mask = torch.arange(7) < torch.tensor([[7], [5], [2], [1]])
    plain, placed = PaddedBiLstm(16, 8, "float32"), PaddedBiLstm(16, 8, precision)
    placed.load_state_dict(plain.state_dict())
    scale = 1e-9  # Below the smallest number of float16.
    (plain(inputs, mask).sum() * scale).backward()
    (placed.cuda()(inputs.cuda(), mask.cuda()).sum() * scale).backward()
    for expected, found in zip(plain.parameters(), placed.parameters(), strict=True):
        assert expected.grad.abs().max() > 0
        torch.testing.assert_close(
            found.grad.cpu() / scale, expected.grad / scale, atol=0.05, rtol=0.02
        )
