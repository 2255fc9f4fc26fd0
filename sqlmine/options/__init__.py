"""Options: each is declared once, as a dataclass field, and serves every interface."""
