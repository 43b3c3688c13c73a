"""What a detector finds: one table of words, and the list of its columns."""
