"""What the model would have forecast in the past, against what happened and against simpler rivals."""
