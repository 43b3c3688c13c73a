"""The fast path on a CPU: a one-pass tagger, converted once to run on OpenVINO in int8."""
