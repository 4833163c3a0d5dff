"""What was won and lost: results, sessions, evenings and tournaments."""
