"""The SVG diagram."""

from xml.etree import ElementTree

import pytest

from t3hex import Refusal
from t3hex.records import draw_svg, read_records

PURPLE, GREEN, RED, BLUE = "#7238b8", "#17804a", "#cc3333", "#2563c9"
[WON] = read_records("3x3 b1 swap a1 b2 a3 c2")


def drawn(record, ply=None):
    return ElementTree.fromstring(draw_svg(record, ply).encode())


def marked(svg, kind):
    return svg.findall(f".//*[@class='{kind}']")


def pieces(svg):
    return {
        piece.get("data-cell"): (piece[0].get("fill"), *"".join(piece.itertext()).split())
        for piece in marked(svg, "piece")
    }


def texts(svg):
    return [text.text for text in svg.findall(".//{*}text")]


def test_pieces_carry_their_numbers_and_the_swap_is_shown():
    svg = drawn(WON, 3)
    assert pieces(svg) == {"a2": (GREEN, "2swap"), "a1": (PURPLE, "3")}
    assert "Move 2 swapped the opening at b1 for a2." in texts(svg)
    assert pieces(drawn(WON, 1)) == {"b1": (PURPLE, "1")}


def test_the_empty_board_has_coordinates_and_coloured_edges():
    svg = drawn(WON, 0)
    assert {"a", "b", "c", "1", "2", "3"} <= set(texts(svg))
    assert [edge.get("stroke") for edge in marked(svg, "edge")] == [PURPLE, PURPLE, GREEN, GREEN]
    assert not marked(svg, "guarded")


def test_the_chain_runs_through_the_winning_pieces_once_it_is_complete():
    svg = drawn(WON)
    centres = {p.get("data-cell"): f"{p[0].get('cx')},{p[0].get('cy')}" for p in marked(svg, "piece")}
    [chain] = marked(svg, "chain")
    assert chain.get("points").split() == [centres["a2"], centres["b2"], centres["c2"]]
    assert not marked(drawn(WON, 5), "chain")


def test_dice_hex_is_red_and_blue_with_a_guarded_centre():
    svg = drawn(read_records("1+1/6+6 a1 b1")[0])
    assert pieces(svg) == {"a1": (BLUE, "1"), "b1": (RED, "2")}
    assert len(marked(svg, "guarded")) == 1


def test_a_resignation_is_told_only_at_the_end():
    [record] = read_records("3x3 a1 b1 resign")
    assert "resigned" in draw_svg(record)
    assert "resigned" not in draw_svg(record, 1)


def test_names_stay_text():
    svg = drawn(WON._replace(names=("</text><script>&", "a\0b\ud800c\uffff")))
    assert {"Soldiers: </text><script>&", "T3rminators: a b c"} <= set(texts(svg))


@pytest.mark.parametrize("ply", [-1, 7])
def test_a_ply_outside_the_game_is_refused(ply):
    with pytest.raises(Refusal, match="plies 0 to 6"):
        draw_svg(WON, ply)
