"""From documents to causal statements."""
