"""Reads the number on a shirt."""
