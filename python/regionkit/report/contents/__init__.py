"""What the one-file report shows for each kind of result."""
