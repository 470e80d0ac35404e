"""Pictures of whole analyses."""
