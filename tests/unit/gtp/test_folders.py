import pytest

from t3hex.refusals import Refusal
from t3hex_cli.gtp.folders import folder_for_games


def test_matches_that_start_together_get_a_folder_each_and_only_one_with_games_stays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with folder_for_games(None) as one, folder_for_games(None) as two, folder_for_games(None) as three:
        assert len({one, two, three}) == 3
        (two / "game-1.sgf").touch()
    assert list(tmp_path.iterdir()) == [tmp_path / two]


def test_a_folder_that_was_there_before_stays_even_if_it_is_empty(tmp_path):
    with folder_for_games(tmp_path) as folder:
        assert folder == tmp_path
    assert tmp_path.is_dir()


def test_a_folder_that_cannot_be_made_is_refused_before_any_game(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="cannot be saved in"), folder_for_games(tmp_path / "file/games"):
        pass
