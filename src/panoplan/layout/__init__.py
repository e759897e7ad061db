"""Rooms and homes as users hold them, their scale and quantities, and their files."""
