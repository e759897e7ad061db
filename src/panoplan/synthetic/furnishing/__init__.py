"""Materials, furniture and lamps, and where in a room they go."""
