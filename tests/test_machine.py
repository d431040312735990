import threading

import pytest

from lexcomp.machine import ahead


def test_one_item_is_read_ahead_and_no_more():
    begun = [threading.Event() for _ in range(4)]

    def read(item):
        begun[item].set()
        return -item

    items = ahead(read, range(4))
    assert next(items) == 0 and begun[1].wait(60) and not begun[2].is_set()
    assert [*items] == [-1, -2, -3] and [*ahead(read, [])] == []


def test_an_error_in_reading_ahead_is_raised_in_its_turn():
    items = ahead(int, ["1", "x", "3"])
    assert next(items) == 1
    with pytest.raises(ValueError, match="'x'"):
        next(items)
