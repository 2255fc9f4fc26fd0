"""Commands that are not verbs. Each is `command` in the module of its name."""
