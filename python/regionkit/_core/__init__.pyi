from . import arrays, consensus, foreground, png, proposals, recall, semantic, simd, tables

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
]
