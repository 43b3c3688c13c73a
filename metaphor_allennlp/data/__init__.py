"""DatasetReaders and TokenIndexers."""
