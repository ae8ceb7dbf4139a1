from . import arrays, consensus, foreground, png, proposals, recall, semantic, simd, tables, tiff

__all__ = [
    "arrays",
    "consensus",
    "foreground",
    "png",
    "proposals",
    "recall",
    "semantic",
    "simd",
    "tables",
    "tiff",
]
