"""A generated shop to try sqlmine on."""

from sqlmine.demo.shop import create_shop

__all__ = ["create_shop"]
