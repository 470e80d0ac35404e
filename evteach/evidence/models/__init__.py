"""From a table and models, as people write them, to a design of orthonormal columns."""
