"""From evidence to who is who; no pixels are needed."""
