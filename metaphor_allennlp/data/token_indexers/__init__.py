"""TokenIndexers. None needs a vocabulary, so seen and unseen words are treated alike."""
