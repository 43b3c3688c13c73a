"""The papers' models, a file each."""
