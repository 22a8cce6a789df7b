"""What a recogniser gets wrong, and what that costs."""
