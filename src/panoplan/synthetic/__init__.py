"""Seeded, labelled, rendered rooms."""
