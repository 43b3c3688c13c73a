"""Configs, runs, archives and cross-validation."""
