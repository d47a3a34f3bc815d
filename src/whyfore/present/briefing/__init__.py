"""The briefing: one offline page that gives the answer, and then all that stands behind it."""

from whyfore.present.briefing.material import Material
from whyfore.present.briefing.page import briefing_html

__all__ = ["Material", "briefing_html"]
