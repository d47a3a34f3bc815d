"""From tables to indicator series."""
