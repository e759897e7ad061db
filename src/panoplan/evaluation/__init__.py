"""Metrics and reports, for our models and for other programs' output files."""
