"""The fast engine: runs a packed sequence tagger on ONNX Runtime, without torch or transformers."""
