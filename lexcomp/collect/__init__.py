"""Polling X's recent search into a landing folder."""

from lexcomp.collect.poll import Collected, collect

__all__ = ["Collected", "collect"]
