"""Users' values to exact numbers, or a clear error.

`numbers` reads one value and `values` a list of them. `columns` and `tables` cut
containers into such lists, and `points` pairs those up. `options` checks the rest.
"""
