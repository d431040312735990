"""The search's compiled loops."""

from typing import Any

import numpy as np

from lexcomp.model.compiled import compiled, prefetch

_STRETCH = 32  # scores that are passed over together, with no branch between them
_AHEAD = 16  # steps, by which a read from a large table is begun early


@compiled
def summed(bounds: Any, columns: Any, counts: Any, size: int, width: int) -> Any:
    """The sum of tables of `size` rows, given one under the other as a CSR triple. With no `counts`, each is 1."""
    found, sums = np.empty(len(columns) + 1, columns.dtype), np.empty(len(columns), np.int32)
    sizes, total, end = np.zeros(size, np.int32), np.zeros(width, np.int32), np.uint64(0)
    for row in range(size):
        start = end
        for own in range(row, len(bounds) - 1, size):
            for at in range(np.uint64(bounds[own]), np.uint64(bounds[own + 1])):
                found[end] = column = columns[at]
                end += np.uint64(total[column] == 0)
                total[column] += 1 if counts is None else counts[at]
        for cell in range(start, end):
            sums[cell], total[found[cell]] = total[found[cell]], 0
        sizes[row] = end - start
    return sizes, found[:end], sums[:end]


@compiled
def by_document(forms: Any, bounds: Any, running: Any, marks: Any) -> Any:
    """Each document's sums of two numbers that its forms have."""
    lengths, contents = np.zeros(len(bounds) - 1), np.zeros(len(bounds) - 1, np.int64)
    for document in range(len(lengths)):
        length, content = 0.0, 0
        for at in range(np.uint64(bounds[document]), np.uint64(bounds[document + 1])):
            length, content = length + running[np.uint32(forms[at])], content + marks[np.uint32(forms[at])]
        lengths[document], contents[document] = length, content
    return lengths, contents


@compiled
def both_ways(
    sizes: Any, columns: Any, counts: Any, words: int, starts: Any, contexts: Any, weights: Any, totals: Any
) -> None:
    """File a block's `Followers` under both of their terms, from `starts[0]` on, and add up each context's uses.

    Only words serve as contexts, and only their cells count in the totals.
    """
    size, ends = len(starts) - 1, np.cumsum(sizes)
    at = sizes[:size].astype(np.int64)
    at[words:] += sizes[size:]
    for cell in range(ends[words - 1]):
        at[columns[cell] >> 1] += 1
    for term in range(size):
        starts[term + 1], at[term] = starts[term] + at[term], starts[term]
    for row in range(len(sizes)):
        term, left = (row, 0) if row < size else (row - size + words, 2)
        first, stop = np.uint64(ends[row] - sizes[row]), np.uint64(ends[row])
        place, at[term] = np.uint64(at[term]), at[term] + sizes[row]
        for cell in range(first, stop):
            word, far = np.uint64(columns[cell] >> 1), columns[cell] & 1
            contexts[place], weights[place] = 4 * np.int64(word) + left + far, counts[cell]
            place += np.uint64(1)
            if row < words:
                contexts[np.uint64(at[word])], weights[np.uint64(at[word])] = 4 * row + 2 + far, counts[cell]
                at[word] += 1
    for cell in range(np.uint64(starts[0]), np.uint64(starts[words])):
        totals[np.uint32(contexts[cell])] += weights[cell]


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
def append_rows(data: Any, indices: Any, ends: Any, shift: int, at: Any, all_data: Any, all_indices: Any) -> None:
    """Put a CSR triple to the right of others, `shift` columns on. `at` has each row's next place."""
    for row in range(len(at)):
        place = np.uint64(at[row])
        for cell in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            all_data[place], all_indices[place] = data[cell], indices[cell] + shift
            place += np.uint64(1)
        at[row] = place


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
