"""The networks, defined in torch: for training, and for running on a GPU. They need the extra `torch`."""
