"""From the photos of a home to their places, its storeys and its plan."""
