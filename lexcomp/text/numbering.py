"""A number for each distinct string, kept from batch to batch."""

import numpy as np
import pyarrow as pa

from lexcomp.text.lemmas import index_in


class Numbering:
    def __init__(self) -> None:
        self.strings = pa.array([], pa.string())  # in the order in which they first came

    def __len__(self) -> int:
        return len(self.strings)

    def of(self, strings: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """The table is built of the batch, since that is small and Arrow can't keep one."""
        whole = strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else strings
        encoded = whole.cast(pa.string()).dictionary_encode()
        numbers = np.full(len(encoded.dictionary) + 1, -1, np.int32)  # the last takes those that the batch lacks
        numbers[index_in(self.strings, encoded.dictionary)] = np.arange(len(self))
        new = np.flatnonzero(numbers[:-1] < 0)
        numbers[new] = len(self) + np.arange(len(new))
        self.strings = pa.concat_arrays([self.strings, encoded.dictionary.take(new)])
        return numbers.take(encoded.indices)
