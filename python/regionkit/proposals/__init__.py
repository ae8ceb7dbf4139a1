"""Region proposals: graph segmentation and selective search."""

__all__: list[str] = []
