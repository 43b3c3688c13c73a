"""The fast engine: runs a packed sequence tagger in int8, without torch or transformers."""
