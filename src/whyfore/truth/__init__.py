"""Truth discovery."""
