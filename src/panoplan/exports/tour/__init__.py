"""A walk through a home, from photo to photo."""
