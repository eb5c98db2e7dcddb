import pytest


@pytest.fixture
def typed(tmp_path):
    """Save a text, and give its path."""

    def save(text, name="table.txt", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save
