"""Every edit of a room or a home. None needs the server."""
