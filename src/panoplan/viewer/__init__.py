"""The editor behind `panoplan view`: a loopback server and the page that it serves."""
