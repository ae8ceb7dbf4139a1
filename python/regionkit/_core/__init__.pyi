from . import consensus, foreground, png, proposals, semantic, simd

__all__ = ["consensus", "foreground", "png", "proposals", "semantic", "simd"]
