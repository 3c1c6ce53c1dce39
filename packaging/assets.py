"""Makes the binary files that are not kept in git. Runs in the Python that gets frozen.

python assets.py icon FOLDER
python assets.py font VARIABLE_FONT FOLDER
"""

import struct
import sys
from pathlib import Path

ICON = Path(__file__).resolve().parents[1] / "resources" / "icon.svg"
_ICON_SIZES = (16, 24, 32, 48, 64, 256)
_WEIGHTS = {"Regular": 400, "Bold": 700}
_FIRST_IDEOGRAPH = 0x3100


def icon(folder: Path) -> None:
    """Qt writes one size an ICO file, so the sizes are put together here."""
    images = [_png(size) for size in _ICON_SIZES]
    head, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for size, image in zip(_ICON_SIZES, images, strict=True):
        head += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    (folder / "icon.ico").write_bytes(head + b"".join(images))
    (folder / "icon.png").write_bytes(images[-1])


def _png(size: int) -> bytes:
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage, QImageWriter, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image, buffer = QImage(size, size, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def font(source: Path, folder: Path) -> None:
    """Two fixed weights of the alphabets, the signs and the 21,000 Chinese characters of GBK."""
    from fontTools import subset
    from fontTools.varLib.instancer import instantiateVariableFont

    options = subset.Options(layout_features=["kern"], name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["BASE", "vhea", "vmtx", "VVAR", "HVAR"]
    whole, cutter = subset.load_font(source, options), subset.Subsetter(options)
    gbk = [code for code in range(0x10000) if chr(code).encode("gbk", "ignore")]
    cutter.populate(unicodes=[*range(_FIRST_IDEOGRAPH), *gbk])
    cutter.subset(whole)
    whole.save(variable := folder / "variable.ttf")
    for style, weight in _WEIGHTS.items():
        cut = subset.load_font(variable, options, lazy=False)
        instantiateVariableFont(cut, {"wght": weight}, True, False, updateFontNames=True)
        cut.save(folder / f"NotoSansCJKsc-{style}.ttf")
    variable.unlink()


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[2:]]
    paths[-1].mkdir(parents=True, exist_ok=True)
    {"icon": icon, "font": font}[sys.argv[1]](*paths)
