"""Cross-validates, by text, the head that finds VUA's direct metaphors and their signals.

Usage: python benchmarks/metaphor_types.py [MODEL]

The model's encoder never saw VUA's types, so only the head is fitted again for each of five folds.
It did see the metaphor labels of the training texts, on which a direct metaphor's mark depends.
"""

import sys
import zlib

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import torch
from allennlp.common.util import lazy_groups_of

from metaphor_allennlp.core.corpora import vuamc
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.head_decoding import LOGITS
from metaphor_allennlp.detection.engines.pieces import cut
from metaphor_allennlp.detection.metaphor_types import metaphor_types
from metaphor_allennlp.shipping.heads.fitting import regression
from metaphor_allennlp.shipping.packing import archives
from metaphor_allennlp.shipping.scores.mapping_scores import after_like, type_counts

FOLDS = 5

name = sys.argv[1] if sys.argv[1:] else "base"
model = archives.load(name).model.eval().requires_grad_(False)
model.encoder.merge_adapters()
head, tagger = model.word_values["metaphor_type"], model.word_values["pos"]
penalty = packed.load(name).config["model"]["word_values"]["metaphor_type"]["fit"]["penalty"]
rows, own = read_sentences("vua-types"), read_sentences("figurative/train")

vectors, marks, tags = {}, {}, {}
inputs = []
head.register_forward_pre_hook(lambda _, given: inputs.append(given[0].half()))
for batch in lazy_groups_of(sorted({row.words for row in rows + own}, key=len), 128):
    outputs = model.outputs_for(batch)
    vectors |= zip(batch, cut(inputs.pop(), batch), strict=True)
    marks |= zip(batch, cut((outputs[LOGITS][:, 0] > 0).tolist(), batch), strict=True)
    tags |= zip(batch, cut(tagger.columns("", outputs["pos"].numpy())[""], batch), strict=True)


def fold_of(row):
    return zlib.crc32(row.id.split()[0].encode()) % FOLDS


gold, found, trivial = [], [], []
for fold in range(FOLDS):
    training = vuamc.telling_rows([row for row in rows if fold_of(row) != fold]) + own
    x = torch.cat([vectors[row.words][[t.index for t in row.targets]] for row in training])
    y = head.targets([t.metaphor_type for row in training for t in row.targets])
    with torch.enable_grad():
        layer = regression(x.float(), y, head.losses, penalty)
    for row in (row for row in rows if fold_of(row) == fold):
        classes = head.columns("", layer(vectors[row.words].float()).numpy())[""]
        found += metaphor_types(classes, marks[row.words])
        trivial += after_like(row.words, tags[row.words])
        gold += [target.metaphor_type for target in row.targets]

for label, types in ((name, found), ('"like" and the next noun', trivial)):
    for kinds in (("direct", "signal"), ("direct",), ("signal",)):
        kept = ([each if each in kinds else None for each in column] for column in (types, gold))
        right, counted = type_counts(*kept)
        print(f"{label}, {' and '.join(kinds)}: F1 {200 * sum(right) / sum(counted):.1f}")
