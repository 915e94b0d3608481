"""A curve at its minimum. A public class reads arguments, and a `Curve` does the work.

public class                        its Curve           its text
base.py                             curve.py            reports.py
curve_fit.py (CurveFit)             kinds.py            equations.py, worked.py
nonlinear_fit.py (NonlinearFit)     function_curve.py   equations.py
"""
