"""From the paths that a study is given to marked texts, each with its group, unit and time."""
