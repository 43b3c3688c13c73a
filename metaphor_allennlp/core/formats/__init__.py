"""The file formats for marked documents. Each reader stands beside its writer."""
