"""A fit as text and pictures: its equation, summary, worked solution and plot."""
