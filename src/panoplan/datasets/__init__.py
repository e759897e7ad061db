"""Readers for labelled rooms."""
