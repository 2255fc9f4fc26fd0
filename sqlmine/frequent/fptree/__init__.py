"""Prefix trees, and the searches of them that numba compiles: FP-growth, and counting."""
