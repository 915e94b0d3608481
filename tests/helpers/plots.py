"""Reading the points and the labels back out of a plot."""

import re
import xml.etree.ElementTree as ET

SVG = "{http://www.w3.org/2000/svg}"


def marks(plot):
    """The pixels of the points in the main and the residual panel."""
    paths = [e for e in ET.fromstring(str(plot)).iter(f"{SVG}path") if e.get("transform")]
    return [
        [(int(x) / 2, int(y) / 2) for x, y in re.findall(r"M(\d+) (\d+)", p.get("d"))]
        for p in paths
    ]


def labels(plot):
    return list(ET.fromstring(str(plot)).iter(f"{SVG}text"))


def curve_pixels(plot):
    """The corners of the fitted curve in the main panel."""
    paths = ET.fromstring(str(plot)).iter(f"{SVG}path")
    curve = next(path for path in paths if path.get("stroke-width") == "1.6")
    return [(float(x), float(y)) for x, y in re.findall(r"([-\d.]+),([-\d.]+)", curve.get("d"))]
