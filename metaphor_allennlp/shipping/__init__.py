"""What only the shipped models need: distillation, further heads, packing, and their scores."""
