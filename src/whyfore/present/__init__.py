"""Charts, graph drawings, the briefing and exports."""
