"""An engine that plays Stud, Hi/Lo and Razz, and values every action.

See ``docs/reference/engine.md``.
"""
