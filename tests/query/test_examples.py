"""Example sentences from a corpus that is too large to be read whole."""

from lexcomp.query import examples
from lexcomp.query.examples import Request
from lexcomp.report.view import View
from lexcomp.store.commits import Store


def test_common_words_come_from_a_sample_of_the_units_and_scarce_ones_from_any(store, monkeypatch):
    parts = View.of(Store.open(store), {}).corpus.parts
    monkeypatch.setattr(examples, "_MOST_WORDS", sum(part.words for part in parts.all) // 3)

    def years(request):
        return {line.unit for line in examples.examples(parts, [request])[request]}

    assert set() < years(Request("mouse", range(1900, 1912), 4)) <= {1900, 1904, 1907, 1910}
    assert years(Request("1902", range(1900, 1912), 1)) == {1902}
    assert set() < years(Request("whilst", range(1901, 1903), 2)) <= {1901, 1902}
