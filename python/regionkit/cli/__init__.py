"""The `regionkit` command, one module per subcommand."""
