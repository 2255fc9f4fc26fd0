"""Where results go: their names, who owns them, publishing, and the run log."""
