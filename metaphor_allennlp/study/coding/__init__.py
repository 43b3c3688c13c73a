"""What people add to the marks: labels, codes and a codebook, and the sample that they check."""
