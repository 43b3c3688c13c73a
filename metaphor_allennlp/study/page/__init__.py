"""The page for reading and correcting marks: its builder and its static files."""
