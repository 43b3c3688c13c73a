"""Between a trained Model and its files: archives, packed models, and the checks on both."""
