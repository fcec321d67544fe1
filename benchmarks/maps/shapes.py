"""Shapes on which a diameter is hard to bound."""

import cv2
import numpy as np

from .fields import Map, polar


def obstacles(side: int, rng: np.random.Generator) -> Map:
    """Open ground with 20 % of its cells blocked at random."""
    return (rng.random((side, side), np.float32) >= 0.2).view(np.uint8)


def percolation(side: int, rng: np.random.Generator) -> Map:
    """60 % land at random: just enough for one tortuous island to span the map."""
    return (rng.random((side, side), np.float32) < 0.6).view(np.uint8)


def ring(side: int, rng: np.random.Generator) -> Map:
    """A thick round ring."""
    radius, _ = polar(side, *(side * rng.uniform(0.49, 0.51, 2)))
    inner, outer = side * rng.uniform(0.28, 0.32), side * rng.uniform(0.45, 0.48)
    return ((inner <= radius) & (radius <= outer)).view(np.uint8)


def loop(side: int, rng: np.random.Generator) -> Map:
    """A wavy closed line, one cell wide."""
    radius, angle = polar(side, side / 2, side / 2)
    waves = sum(np.sin(n * angle + rng.uniform(0, 2 * np.pi)) for n in (3, 7, 13))
    inside = np.asarray(radius <= side * (0.39 + 0.03 * waves), np.uint8)
    return np.asarray(inside - cv2.erode(inside, np.ones((3, 3), np.uint8)), np.uint8)
