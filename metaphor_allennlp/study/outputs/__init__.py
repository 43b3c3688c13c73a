"""What a study writes: its folder, its figures, its summary and its methods paragraph."""
