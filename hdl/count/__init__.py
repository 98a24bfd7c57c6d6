"""Cores that count lattice paths."""
