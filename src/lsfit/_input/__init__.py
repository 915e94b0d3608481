"""This folder turns the user's arguments into exact numbers, or into a clear error.

numbers, values            one value; a list of them
columns, rows, arrays      containers, cut into blocks; basis does so for functions of x
points, gathered           the blocks of x, y and the weights, paired; or as whole columns
tables, layouts            the predictors in a table; where each library keeps them
libraries                  the masks, indexes and units of NumPy, pandas and the like
sigma, groups, options     the remaining arguments; system has those of `solve`
"""
