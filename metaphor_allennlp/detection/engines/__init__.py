"""Stored models and the engines that run them. Nothing here imports torch."""
