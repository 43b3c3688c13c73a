"""The further heads of a shipped model, and how they learn."""
