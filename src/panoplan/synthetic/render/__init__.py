"""From a scene of solids and lights to a photograph."""
