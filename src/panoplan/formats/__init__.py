"""The layout file and every export."""
