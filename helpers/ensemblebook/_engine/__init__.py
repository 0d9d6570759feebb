"""The cross-fitting engine: members × splits → held-out predictions.

Read `cross_fit.py` first. It draws on:

- `data.py` and `splits.py` for the rows, and how they are divided;
- `members.py` for seeding the members and taking their pipelines apart;
- `fitting.py`, `metadata.py` and `predicting.py` for one model's `fit` and `predict`;
- `cache.py` and `fingerprint.py` for never doing the same fit twice;
- `workers.py` for running the fits side by side;
- `threads.py` and `limits.py` for what suits the size of the data;
- `shortcuts.py` for exact, faster routes through a few particular members.
"""
