"""An engine that plays Stud, Hi/Lo and Razz, and values every action. See docs/engine.md."""
