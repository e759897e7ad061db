"""Where one photo may stand beside another, and the evidence for each such place."""
