"""Numbers that follow from a solution: tests, intervals, calibration and diagnostics."""
