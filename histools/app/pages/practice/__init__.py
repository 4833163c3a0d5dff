"""The practice table's pages: one module for each job."""

from histools.app.pages.practice import drills, entry, evenings, hub, play, what_if

MODULES = (hub, drills, play, what_if, entry, evenings)
BLUEPRINTS = tuple(module.pages.name for module in MODULES)
