"""The parts of the models: embedders, encoders, contrasts and basic meanings."""
