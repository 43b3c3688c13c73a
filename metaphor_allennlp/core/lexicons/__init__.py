"""Facts about words out of context. Nothing here imports torch."""
