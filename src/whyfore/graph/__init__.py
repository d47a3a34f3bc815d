"""Concepts, edges, the weighing of evidence and the priors that words give."""
