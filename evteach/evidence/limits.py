"""The most that a comparison takes. Anything larger is refused before the work starts."""

MAX_ROWS = 5_000_000
MAX_COLUMNS = 300  # in one model, with a column for each level of a category
MAX_MODELS = 50
MAX_TOTAL_COLUMNS = 2_000  # over all the models of a ranking
MAX_POWER = 30
MAX_RESAMPLES = 1_000_000  # a ranking shares these among its comparisons
MAX_INNER = 100_000
