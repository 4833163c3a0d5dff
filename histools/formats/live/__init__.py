"""A live game that is typed in plain words. ``formats.sites.live`` is its reader."""
