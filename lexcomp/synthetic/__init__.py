"""Seeded corpora with known answers, for tests, calibration and benchmarks.

>>> from lexcomp import synthetic
>>> spec = synthetic.small(seed=1)
>>> len(synthetic.Truth(spec).replacements)
48
>>> next(synthetic.documents(spec)).schema.names
['id', 'year', 'author', 'text']
"""

from lexcomp.synthetic.forms import Form, documents
from lexcomp.synthetic.history import Distractor, Replacement
from lexcomp.synthetic.output import write
from lexcomp.synthetic.spec import Spec, coha, feed, small
from lexcomp.synthetic.truth import Truth

__all__ = ["Distractor", "Form", "Replacement", "Spec", "Truth", "coha", "documents", "feed", "small", "write"]
