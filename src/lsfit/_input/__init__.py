"""This folder turns the user's arguments into exact numbers, or into a clear error.

`numbers` reads one value, and `values` a list of them. `columns`, `rows`, `arrays` and `basis` cut
containers into blocks, and `points` pairs the blocks of x, y and the weights. `tables` selects the
predictors from a table, which `layouts` takes apart. `libraries` knows the masks, indexes and
units of other libraries. `sigma`, `options` and `system` read the remaining arguments.
"""
