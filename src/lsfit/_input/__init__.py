"""This folder turns the user's arguments into exact numbers, or into a clear error.

`numbers` reads one value, and `values` a list of them. `columns`, `rows`, `arrays` and `basis` cut
containers into blocks of consecutive rows, and `points` pairs the blocks of x, y and the weights.
`tables` selects the predictors from a table, which `layouts` takes apart. `libraries` knows the
masks, indexes and units of NumPy, pandas and the like. `sigma`, `groups`, `options` and `system`
read the remaining arguments. `curve_data`, `function`, `gathered` and `vectors` serve the fits of
curves, which need all the points at once.
"""
