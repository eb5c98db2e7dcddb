import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flexcore
from flexcore import FlexError
from flexcore.io.fasta import read_fasta


def test_fasta_as_people_save_it(tmp_path):
    path = tmp_path / "two.fasta"
    path.write_bytes(
        b"\xef\xbb\xbfMy proteins\r\n>a first\r\nmkv\r\n\r\n lla*\r\n;note\r\n>a\r\n1 GGS-G\r\n"
    )
    assert read_fasta(path) == {"a": "MKVLLA", "a_2": "GGSG"}
    for text, message in (
        (">a\nMK*V", "position 3"),
        (">a\n>b\nMK", "record a"),
        ("ACGT" * 20, "DNA"),
    ):
        path.write_text(text)
        with pytest.raises(FlexError, match=message):
            read_fasta(path)


@given(st.binary(max_size=60) | st.text(">;*\n ACDxé-1", max_size=60).map(str.encode))
def test_fuzzed_fasta_is_read_or_refused(tmp_path, content):
    (tmp_path / "x.fa").write_bytes(content)
    try:
        profiles = flexcore.predict_fasta(tmp_path / "x.fa")
    except FlexError as error:
        assert "x.fa" in str(error)
    else:
        assert all(len(p) and np.isfinite(p.values).all() for p in profiles.values())
