"""From a guess to a minimum of SSE, in floats. Each module uses those below it.

minimum.py               the tries for a user's function; failures.py says why none succeeded
local.py                 one try: the bounds, the two kinds of differences, and any kink
exponential.py           the tries for a·e^(bx), which needs no guess
levenberg_marquardt.py   the damped search; simplex.py is the one for kinks
differences.py           derivatives of a user's function
problem.py               a model at the points
linearization.py, qr.py  the linear fit of each round
"""
