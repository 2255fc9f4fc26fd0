"""Templated SQL, one folder per package and one step per file."""
