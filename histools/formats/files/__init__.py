"""From a path to text: folders, archives, streams and encodings."""
