"""Running one function over many inputs."""
