"""A messy game, with generated component types, for `test_state_machine.py`.

`script.py` writes its level. `values.py` has what a field may hold, and `moves.py` what play may do: both are copied
beside the level, and an entry added to either is used from then on. `description.py` says when two worlds are equal.
"""
