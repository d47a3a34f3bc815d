"""The limit of the USums recurrence w₁ = Mᵀe, wₙ₊₁ = MᵀM wₙ, with proof."""
