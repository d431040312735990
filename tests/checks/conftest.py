from dataclasses import replace

import pytest

from lexcomp import synthetic


@pytest.fixture(scope="package")
def spec():
    """A third of the small corpus, with three onsets."""
    return replace(synthetic.small(seed=5), units=12, documents=3_600, words=900, topics=8, gain=900, replacements=30)


@pytest.fixture(scope="package")
def batches(spec):
    return list(synthetic.documents(spec))


@pytest.fixture(scope="package")
def layer(spec):
    return spec.layer | {"space": {"dimensions": 40}, "checks": {"resamples": 20, "permutations": 50}}
