"""The table of formats, and a writer for each."""
