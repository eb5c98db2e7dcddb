from flexcore.structure.sequences import align, codes


def test_alignment_crosses_insertions_and_deletions():
    first, second = align(
        codes("MKTAYIAKQRQISFVKSHFSRQLEERLG"), codes("TAYIAKWWWWQRQISFVKSHLEERLG")
    )
    assert dict(zip(first, second)) == {
        i: i + (-2 if i < 8 else 2 if i < 18 else -2) for i in [*range(2, 18), *range(22, 28)]
    }
