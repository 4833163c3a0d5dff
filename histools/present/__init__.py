"""What the command line, the report and the browser all draw."""
