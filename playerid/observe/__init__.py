"""The costly phase: detects, tracks and reads frame after frame, and gives evidence in chunks."""
