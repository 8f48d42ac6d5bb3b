"""The `tain` command."""
