"""Finding, reading and writing the weights of torch networks."""
