"""Correlated latent features: the Indian buffet process, and models in which features come together or suppress."""

from whyfore.features.fitted import FeatureFit, ScoredRows
from whyfore.features.fitting import compare, fit
from whyfore.features.models import MODELS, Priors
from whyfore.features.prior import PriorDraw, draw_prior, expected_features
from whyfore.features.summary import Agreement

__all__ = [
    "MODELS",
    "Agreement",
    "FeatureFit",
    "PriorDraw",
    "Priors",
    "ScoredRows",
    "compare",
    "draw_prior",
    "expected_features",
    "fit",
]
