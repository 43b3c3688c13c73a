"""The papers' tables and figures, as the configs in training_config/reproduce describe them."""
