"""Sequential patterns: from events to sequences by GSP, and their rules."""
