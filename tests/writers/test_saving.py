import os

import pytest

import itogi

DOCUMENT = itogi.Document(language="ru", title="Стендап")


def test_json_opens_again_as_the_same_document(tmp_path):
    path = tmp_path / "new" / "minutes.json"
    itogi.save(DOCUMENT, path)
    assert itogi.Document.model_validate_json(path.read_bytes()) == DOCUMENT


def test_a_failed_write_leaves_the_old_file_and_no_litter(saved, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = saved("old", "minutes.md")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(itogi.OutputError, match="No space left"):
        itogi.save(DOCUMENT, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_private_file_stays_private_and_a_link_stays_a_link(saved):
    path = saved("old", "minutes.md")
    path.chmod(0o600)
    link = path.with_name("link.md")
    link.symlink_to(path)
    itogi.save(DOCUMENT, link)
    assert path.read_text("utf-8") == itogi.render(DOCUMENT)
    assert path.stat().st_mode & 0o777 == 0o600
