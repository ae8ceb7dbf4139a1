"""What the folder runs share: the runner, clusters, and the pairing of files."""
