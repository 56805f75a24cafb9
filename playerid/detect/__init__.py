"""Finds the people in a picture."""
