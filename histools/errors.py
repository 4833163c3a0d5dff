"""The one exception that users see."""


class HistoolsError(Exception):
    """A call that cannot be carried out. The message is a full sentence for the user."""
