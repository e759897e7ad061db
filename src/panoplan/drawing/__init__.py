"""The plan's primitives, dimensions and sheets."""
