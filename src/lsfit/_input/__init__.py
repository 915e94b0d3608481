"""Users' values to exact numbers, or a clear error.

`numbers` reads one value and `values` a list of them. `columns`, `tables`, `arrays` and `basis`
cut containers into blocks, and `points` pairs those up. `gathered` and `curve_data` keep them
whole, as `vectors`, for curves. `sigma` and `options` check the other arguments.
"""
