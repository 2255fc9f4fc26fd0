"""What to offer: each item's companions, and the best items for a cart."""
