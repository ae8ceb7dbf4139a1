from . import consensus, foreground, png, proposals, recall, semantic, simd

__all__ = ["consensus", "foreground", "png", "proposals", "recall", "semantic", "simd"]
