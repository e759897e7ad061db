"""One clean plan of a storey, from the outlines of its placed photos. Lengths are in metres."""
