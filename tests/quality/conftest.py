from tests.quality.shop import january, shop

__all__ = ["january", "shop"]
