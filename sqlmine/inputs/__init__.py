"""From any source to `Baskets`."""
