"""The workbench: a page and a JSON API for one study, on this machine only."""
