"""Changes pages and scripts as they are served, and traces positions in them back to the user's files."""
