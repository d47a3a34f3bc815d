"""Questions put to a fit: backtests, explanations, goal seeking and patterns."""
