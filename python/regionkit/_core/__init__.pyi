from . import consensus, foreground, png, proposals, recall, semantic, simd, tables

__all__ = ["consensus", "foreground", "png", "proposals", "recall", "semantic", "simd", "tables"]
