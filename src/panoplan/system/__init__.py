"""Files, cores and plug-ins: what needs the machine, and knows nothing of rooms."""
