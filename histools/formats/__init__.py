"""From files to hands: open, decode, split and parse. A site's quirks end here."""
