"""Gives each sample a folder to write in."""

import shutil

import pytest
from pages import ROOT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder. Like a checkout, it has examples/effects."""
    shutil.copytree(ROOT / "examples" / "effects", tmp_path / "examples" / "effects")
    monkeypatch.chdir(tmp_path)
    return tmp_path
