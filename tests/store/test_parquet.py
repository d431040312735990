import pyarrow as pa
import pytest

from lexcomp.store import parquet

TABLE = pa.table({"word": ["ship"]})


@pytest.mark.parametrize("failing", [0, 2])
def test_a_file_that_cant_be_written_behind_fails_the_work(tmp_path, failing):
    (tmp_path / str(failing)).mkdir()
    with pytest.raises(OSError, match=f"{tmp_path}/{failing}"), parquet.Writer() as writer:
        for name in range(3):
            writer.write(f"{tmp_path}/{name}", TABLE)
    assert [parquet.read(f"{tmp_path}/{name}") for name in range(failing)] == [TABLE] * failing
