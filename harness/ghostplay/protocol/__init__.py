"""What Python and the runtime say to each other. `typescript.py` makes the page's types from these."""
