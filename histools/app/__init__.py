"""The study room in the browser. It shows what ``study`` answers, and works out no figure."""
