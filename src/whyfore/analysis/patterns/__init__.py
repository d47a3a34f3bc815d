"""Combinations that recur: of unusual indicator values over regions and periods, and of concepts over documents."""

from whyfore.analysis.patterns.finding import CAUTION, Patterns, find_patterns, find_themes

__all__ = ["CAUTION", "Patterns", "find_patterns", "find_themes"]
