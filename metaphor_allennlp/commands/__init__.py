"""The `allennlp` command: one file a subcommand."""
