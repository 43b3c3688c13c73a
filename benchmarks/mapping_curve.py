"""The learning curve of target domains: how the score on `mappings/dev` grows with the labels.

Usage: python benchmarks/mapping_curve.py

A ridge regression on frozen roberta-base stands in for `base`, which takes hours to train once.
It reads three layers, for the word and for its sentence. Each point is a mean of three draws.
"""

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import torch
from allennlp.common.util import lazy_groups_of

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.data import hub
from metaphor_allennlp.data.token_indexers.pieces import word_pieces

ENCODER = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
LAYERS = (4, 8, 11)
PENALTY, DRAWS, SHARES = 1e4, 3, (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)


@torch.no_grad()
def encoded(data):
    """Give each candidate's vector, its targets as shares, and the number of its sentence."""
    tokenizer, names = hub.load_tokenizer(ENCODER), target_names()
    encoder = hub.load_encoder(ENCODER, hub.choose_dtype("auto", torch.device("cpu"))).eval()
    rows = [(row, word_pieces(ENCODER, row.words)) for row in read_sentences(data)]
    rows.sort(key=lambda pair: sum(map(len, pair[1])))
    vectors, targets, sentences = [], [], []
    for batch in lazy_groups_of(enumerate(rows), 32):
        ids = [[tokenizer.bos_token_id, *sum(p, []), tokenizer.eos_token_id] for _, (_, p) in batch]
        inputs = tokenizer.pad({"input_ids": ids}, return_tensors="pt")
        states = encoder(**inputs, output_hidden_states=True).hidden_states
        layers = torch.cat([states[layer] for layer in LAYERS], 2).float()
        for (number, (row, pieces)), each in zip(batch, layers, strict=True):
            sizes = list(map(len, pieces))
            own = each[1 : 1 + sum(sizes)]
            for target in row.targets:
                if (wanted := target.value("target_domain")) and not target.value("missed"):
                    word = own.split(sizes)[target.index].mean(0)
                    vectors.append(torch.cat([word, own.mean(0)]))
                    targets.append([0.5 ** wanted.index(n) if n in wanted else 0 for n in names])
                    sentences.append(number)
    return torch.stack(vectors), torch.tensor(targets), torch.tensor(sentences)


def share_right(x, y, dev_x, dev_y):
    mean, scale = x.mean(0), x.std(0)
    x = (x - mean) / scale
    weights = torch.linalg.solve(x.T @ x + PENALTY * torch.eye(x.size(1)), x.T @ (y - y.mean(0)))
    chosen = ((dev_x - mean) / scale @ weights + y.mean(0)).argmax(1, keepdim=True)
    return (dev_y.gather(1, chosen) > 0).float().mean().item()


if __name__ == "__main__":
    (x, y, sentences), (*dev, _) = encoded("mappings/train"), encoded("mappings/dev")
    torch.manual_seed(0)
    lots = torch.rand(DRAWS, sentences.max() + 1)[:, sentences]
    for share in SHARES:
        draws = (lots < share).unique(dim=0)
        right = sum(share_right(x[kept], y[kept], *dev) for kept in draws) / len(draws)
        print(f"{draws.sum() // len(draws):,} labels: {right:.1%} of targets right", flush=True)
