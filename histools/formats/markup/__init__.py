"""What the readers of XML and PHH share."""
