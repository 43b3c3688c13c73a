"""BatchSamplers."""
