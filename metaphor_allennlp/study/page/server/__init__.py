"""The local server of `allennlp serve`: a thin layer over `run_study` and a study's folder."""
