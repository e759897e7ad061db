"""Per-column evidence: from a room to targets, and from evidence back to a room."""
