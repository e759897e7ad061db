"""Networks, losses and the training loop: all the torch code."""
