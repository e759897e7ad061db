"""Meshes and their textures."""
