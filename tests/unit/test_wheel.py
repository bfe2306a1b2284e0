from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.support.games import REPOSITORY


def test_the_wheel_holds_every_file_of_the_source_with_the_page_and_zens_weights_among_them(tmp_path):
    [wheel] = WheelBuilder(str(REPOSITORY)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    source = {
        path.relative_to(root).as_posix()
        for root in (REPOSITORY / "shared", REPOSITORY / "services")
        for path in root.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert shipped == source
    assert {"t3hex_gateway/page/index.html", "t3hex_zen/weights.npz"} <= shipped
