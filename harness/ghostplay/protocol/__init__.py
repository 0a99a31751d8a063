"""What Python and the runtime say to each other."""
