"""Pictures of the evidence between two models."""
