"""From raw documents to marked words."""
