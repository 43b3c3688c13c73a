"""What every part shares: texts, marks, labels, corpora, file formats, lexicons and scoring."""
