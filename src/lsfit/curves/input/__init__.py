"""What the user passes: the points, the function, and its guess and bounds."""
