"""Users' values to exact numbers, or a clear error.

`numbers` reads one value, `blocks` a list of them, `containers` cuts columns
and tables into lists, and `points` pairs those up. `labels` and `options`
check the rest.
"""
