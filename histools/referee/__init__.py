"""The referee: replays a hand against the rules, and reports every fault as a finding."""
