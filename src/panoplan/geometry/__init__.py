"""Rooms, and every conversion between pixels, angles and metres."""
