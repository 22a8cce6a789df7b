"""The `pida` command: one thin module a subcommand."""
