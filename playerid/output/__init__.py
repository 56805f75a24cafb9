"""Tables, the annotated video and the closing summary."""
