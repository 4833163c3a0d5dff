"""What the readers of the sites' text formats share."""
