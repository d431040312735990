"""The search's compiled loops."""

from typing import Any

import numpy as np

from lexcomp.model.compiled import compiled, prefetch

_STRETCH = 32  # scores that are passed over together, with no branch between them
_AHEAD = 16  # steps, by which a read from a large table is begun early


@compiled
def pairs(forms: Any, bounds: Any, sides: Any, counters: Any, least: int) -> Any:
    """Where two forms stand together whose key has a counter of `least` or more, and those keys.

    A key is the sum of the one's first number in `sides` and the other's second, and none if that is negative.
    """
    found, end = np.empty((2, len(forms) + _AHEAD), np.int32), np.uint64(0)
    for document in range(len(bounds) - 1):
        before = np.int32(-1 << 30)
        for at in range(np.uint64(bounds[document]), np.uint64(bounds[document + 1])):
            form = np.uint32(forms[at])
            key, before = before + sides[form, 1], sides[form, 0]
            found[0, end], found[1, end] = np.int64(at) - 1, key
            end += np.uint64(key >= 0)
    if least:
        stop, end, size = end, np.uint64(0), np.uint32(len(counters))
        for k in range(stop):
            prefetch(np.int64(counters.ctypes.data) + 4 * np.int64(np.uint32(found[1, k + np.uint64(_AHEAD)]) % size))
            key = found[1, k]
            found[0, end], found[1, end] = found[0, k], key
            end += np.uint64(counters[np.uint32(key) % size] >= least)
    return found[0, :end], found[1, :end]


@compiled
def summed(order: Any, groups: Any, bounds: Any, columns: Any, counts: Any, size: int, width: int) -> Any:
    """The rows of a CSR triple, added up by their groups, with each column once. `order` sorts the groups."""
    found, sums = np.empty(len(columns) + 1, np.int32), np.empty(len(columns), counts.dtype)
    sizes, row, start, end = np.zeros(size, np.int32), np.zeros(width, counts.dtype), 0, 0
    for k, own in enumerate(order):
        for at in range(np.uint64(bounds[own]), np.uint64(bounds[own + 1])):
            found[end] = column = np.uint32(columns[at])
            end += row[column] == 0
            row[column] += counts[at]
        if k + 1 == len(order) or groups[order[k + 1]] != groups[own]:
            for cell in range(np.uint64(start), np.uint64(end)):
                sums[cell], row[np.uint32(found[cell])] = row[np.uint32(found[cell])], 0
            sizes[groups[own]], start = end - start, end
    return sizes, found[:end], sums[:end]


@compiled
def by_document(forms: Any, bounds: Any, word: Any, places: Any, phrases: Any, about: Any, stride: int) -> Any:
    """A batch's raw and damped uses; each document's length and its sum of marks; and a CSR triple of damped uses.

    The terms `phrases` start at `places`. `about` has each term's share of running uses, its rate and its mark.
    The triple holds the documents whose sum is a multiple of `stride`.
    """
    (running, rate, marks), held, most = about, len(bounds) - 1, len(forms) + len(places) + 1
    lengths, contents, ends = np.zeros(held), np.zeros(held, np.int64), np.zeros(held + 1, np.int32)
    columns, values, repeated = np.empty(most, np.uint16), np.empty(most, np.float32), np.empty(most, np.uint16)
    state, lost = np.zeros((len(rate), 4), np.uint32), np.zeros(len(rate))  # last document, uses there, all uses, mark
    state[:, 3], kept, phrase = marks, 0, 0
    for document in range(held):
        start, first, own = np.uint64(ends[kept]), phrase, np.uint32(document + 1)
        while phrase < len(places) and places[phrase] < bounds[document + 1]:
            phrase += 1
        end, again, size = start, np.uint64(0), bounds[document + 1] - bounds[document]
        length, content = 0.0, np.int64(0)
        for k in range(size + phrase - first):
            at = np.uint64(bounds[document] + k)
            term = np.uint32(word[np.uint32(forms[at])] if k < size else phrases[first + k - size])
            uses = state[term, 1] * np.uint32(state[term, 0] == own) + np.uint32(1)
            state[term, 0], state[term, 1], state[term, 2] = own, uses, state[term, 2] + 1
            columns[end] = repeated[again] = term
            end, again = end + np.uint64(uses == 1), again + np.uint64(uses == 2)
            length, content = length + running[term], content + np.int64(state[term, 3])
        lengths[document], contents[document], sampled = length, content, content % stride == 0
        # A single use is never damped, and in posts most are single.
        terms = columns[start:end] if sampled else repeated[:again]
        for k in range(len(terms)):
            damped, fair = float(state[terms[k], 1]), 1 + 2 * length * rate[terms[k]]
            if damped > fair:
                damped = float(np.float32(fair + fair * np.log(damped / fair)))  # so that sums are exact
                lost[terms[k]] += state[terms[k], 1] - damped
            values[start + np.uint64(k)] = damped
        if sampled:
            kept += 1
            ends[kept] = end
    raw = state[:, 2].astype(np.float64)
    cells = values[: ends[kept]].copy(), columns[: ends[kept]].copy(), ends[: kept + 1].copy()
    return (raw, raw - lost), lengths, contents, cells


@compiled
def both_ways(
    rows: Any, columns: Any, counts: Any, words: int, starts: Any, contexts: Any, weights: Any, totals: Any
) -> None:
    """File a block's cells under both of their terms, from `starts[0]` on, and add up each context's uses by words.

    Only words serve as contexts.
    """
    at = np.zeros(len(starts) - 1, np.int64)
    for k in range(len(rows)):
        at[rows[k]] += columns[k] >> 1 < words
        at[columns[k] >> 1] += rows[k] < words
    for term in range(len(at)):
        starts[term + 1], at[term] = starts[term] + at[term], starts[term]
    for k in range(len(rows)):
        first, second, far = rows[k], columns[k] >> 1, columns[k] & 1
        if second < words:
            contexts[at[first]], weights[at[first]] = 4 * second + far, counts[k]
            at[first] += 1
        if first < words:
            contexts[at[second]], weights[at[second]] = 4 * first + 2 + far, counts[k]
            at[second] += 1
    for k in range(starts[0], starts[words]):
        totals[contexts[k]] += weights[k]


@compiled
def span_sums(
    starts: Any, contexts: Any, weights: Any, pooled: Any, following: Any, terms: Any, spans: Any, room: int
) -> Any:
    """For each term and its two spans of blocks: the contexts that it has, and its uses there in each span.

    `pooled` renames contexts, and `following` leads from a term to its next spelling, or to -1.
    """
    place, bounds = np.zeros(len(pooled), np.int64), np.zeros(len(terms) + 1, np.int64)
    found, sums = np.empty(room, np.int32), np.empty((room, 2), np.float32)
    place[:] = -1
    for k in range(len(terms)):
        first = end = bounds[k]
        term = terms[k]
        while term >= 0:
            for side in range(2):
                for block in range(spans[k, 2 * side], spans[k, 2 * side + 1]):
                    for at in range(starts[block, term], starts[block, term + 1]):
                        context = pooled[contexts[at]]
                        if place[context] < first:
                            place[context], found[end], sums[end, 0], sums[end, 1] = end, context, 0, 0
                            end += 1
                        sums[place[context], side] += weights[at]
            term = following[term]
        bounds[k + 1] = end
    return bounds, found[: bounds[-1]], sums[: bounds[-1]]


@compiled
def nearest(by_term: Any, by_context: Any, parts: Any, words: int, terms: Any, most: int) -> Any:
    """Each term's closest words and, apart from them, phrases: (terms, 2, most) of ids and scores, best first.

    The matrices are CSR triples of one table. A score is the product of the two sides' dot products.
    Terms with a word in common, by `parts`, are passed over.
    """
    (starts, contexts, values), (column_starts, holders, held) = by_term, by_context
    size = len(starts) - 1
    found, best = np.zeros((len(terms), 2, most), np.int32), np.zeros((len(terms), 2, most), np.float32)
    dots = np.zeros((2, size + _STRETCH), np.float32)
    left, right = dots[0], dots[1]
    for k, term in enumerate(terms):
        dots[:] = 0
        for at in range(starts[term], starts[term + 1]):
            context, value = contexts[at], values[at]
            side = dots[context >> 1 & 1]
            for other in range(np.uint64(column_starts[context]), np.uint64(column_starts[context + 1])):
                side[holders[other]] += value * held[other]
        one, two = parts[term]
        for phrases in range(2):
            ids, scores = found[k, phrases], best[k, phrases]
            stop = size if phrases else words
            for start in range(words * phrases, stop, _STRETCH):
                least, hits = scores[most - 1], 0
                for other in range(np.uint64(start), np.uint64(start + _STRETCH)):
                    hits += left[other] * right[other] > least
                for other in range(start, min(start + _STRETCH, stop) if hits else start):
                    score, place = left[other] * right[other], most - 1
                    if score <= scores[place] or parts[other, 0] in (one, two) or parts[other, 1] in (one, two):
                        continue
                    while place and scores[place - 1] < score:
                        ids[place], scores[place] = ids[place - 1], scores[place - 1]
                        place -= 1
                    ids[place], scores[place] = other, score
    return found, best


@compiled
def shared(bounds: Any, contexts: Any, place: Any, firsts: Any, seconds: Any, found: Any) -> Any:
    """For pairs of rows, each context that both have: the pair's number, and the places of its two cells.

    `place` holds -1 for every context, and `found` has room enough.
    """
    end = 0
    for k in range(len(firsts)):
        start, stop = bounds[firsts[k]], bounds[firsts[k] + 1]
        for at in range(start, stop):
            place[contexts[at]] = at
        for at in range(bounds[seconds[k]], bounds[seconds[k] + 1]):
            if start <= place[contexts[at]] < stop:
                found[end, 0], found[end, 1], found[end, 2] = k, place[contexts[at]], at
                end += 1
    return found[:end]


@compiled
def by_term(ends: Any, terms: Any, values: Any, first: int, at: Any, documents: Any, uses: Any) -> None:
    """File a CSR triple of documents, numbered from `first`, under their terms. `at` has each term's next place."""
    for document in range(len(ends) - 1):
        for cell in range(np.uint64(ends[document]), np.uint64(ends[document + 1])):
            place = np.uint64(at[terms[cell]])
            documents[place], uses[place], at[terms[cell]] = first + document, values[cell], place + np.uint64(1)


@compiled
def grouped(rows: Any, values: Any, groups: Any, size: int) -> Any:
    """The values of some rows, added up by each of several groupings of the rows: (groupings, size)."""
    sums = np.zeros((groups.shape[1], size))
    for at in range(len(rows)):
        prefetch(np.int64(groups.ctypes.data) + rows[min(at + _AHEAD, len(rows) - 1)] * groups.shape[1])
        row, value = np.uint32(rows[at]), values[at]
        for way in range(np.uint64(groups.shape[1])):
            sums[way, groups[row, way]] += value
    return sums


@compiled
def moments(rows: Any, values: Any, weights: Any) -> Any:
    """The sum of the values of some rows, that of their squares, and their sum with a weight for each row."""
    total = squares = weighted = 0.0
    for at in range(len(rows)):
        value = float(values[at])
        total += value
        squares += value * value
        weighted += value * weights[np.uint32(rows[at])]
    return total, squares, weighted
