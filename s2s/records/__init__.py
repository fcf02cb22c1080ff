"""What was said, for users who choose to keep it."""
