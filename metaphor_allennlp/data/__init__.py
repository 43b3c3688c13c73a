"""How labelled sentences become AllenNLP's instances, tensors and batches."""
