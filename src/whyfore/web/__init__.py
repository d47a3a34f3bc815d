"""The workbench: a local page and its JSON API."""
