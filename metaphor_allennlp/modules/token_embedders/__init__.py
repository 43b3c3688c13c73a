"""TokenEmbedders: Visibility Embeddings, their controls, and the other inputs for a word."""
