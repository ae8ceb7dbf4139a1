"""What every domain stands on: arrays, checks, errors, ids, meters and results."""
