import pytest

from tests.report import stores


@pytest.fixture
def generated(spark):
    return stores.generated()


@pytest.fixture
def raw(spark):
    return stores.raw()
