"""Video in and out, streamed through PyAV."""
