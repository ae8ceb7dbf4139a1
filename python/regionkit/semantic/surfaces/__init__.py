"""Distances between surfaces: Hausdorff, HD95, average symmetric distance and surface Dice."""

from regionkit.semantic.surfaces.distances import surface_distances
from regionkit.semantic.surfaces.result import SurfaceDistances

__all__ = ["SurfaceDistances", "surface_distances"]
