"""Has a language model code a study's candidates, or mark a data set."""
