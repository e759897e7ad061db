"""The editor and the HTML export in Chromium, used with the mouse and the keyboard."""
