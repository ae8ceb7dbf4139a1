"""Results for people to look at: pictures, plots, table files and a one-file page."""
