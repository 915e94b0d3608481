"""Fits that are not linear in their parameters: a search, and then one exact linear fit."""
