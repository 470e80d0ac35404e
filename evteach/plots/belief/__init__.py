"""Pictures of relative belief."""
