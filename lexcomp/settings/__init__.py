"""One typed, validated tree of settings."""

from lexcomp.settings.layers import Layer, choose, load, resolve
from lexcomp.settings.tree import Settings

__all__ = ["Layer", "Settings", "choose", "load", "resolve"]
