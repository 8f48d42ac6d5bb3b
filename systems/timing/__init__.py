"""What happens when a time is up."""
