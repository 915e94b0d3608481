"""Everything that only a curve needs. The rest of lsfit works without this folder.

The two `fit_` modules have the functions that users call. Each goes through these in turn:

    input/     the points, the user's function, and its guess and bounds
    search/    from the guess to the minimum, in floats
    results/   the exact linear fit at the minimum, read as the curve's; and its reports
"""
