"""From evidence to a verdict and its diagnosis. Nothing here drives a browser or writes a file."""
