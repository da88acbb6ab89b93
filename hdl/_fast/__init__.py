"""A design that sums a τ-adic window form in parallel accumulators."""
