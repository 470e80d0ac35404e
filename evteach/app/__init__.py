"""The command line and the Voila launcher."""
