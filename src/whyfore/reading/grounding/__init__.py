"""From phrases to concepts. No parser is needed, so stored statements can be grounded again at once."""

from whyfore.reading.grounding.matching import ground
from whyfore.reading.grounding.ontology import Ontology, read_ontology
from whyfore.reading.grounding.vocabulary import Concept, Grounding, Vocabulary

__all__ = ["Concept", "Grounding", "Ontology", "Vocabulary", "ground", "read_ontology"]
