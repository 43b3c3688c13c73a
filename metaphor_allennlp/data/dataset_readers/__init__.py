"""DatasetReaders."""
