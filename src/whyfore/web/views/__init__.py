"""What each request answers, as plain values."""
