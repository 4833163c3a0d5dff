"""A file for each command, loaded when it is called. ``histools.cli`` lists them."""
