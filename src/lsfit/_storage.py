"""The saved form of sums and windows. docs/storage.md defines it."""

from __future__ import annotations

import hashlib
import json
import re
from math import gcd
from typing import Any

from ._input.numbers import shown
from ._input.options import read_count, read_shape
from ._limits import MAX_BITS, MAX_TEXT
from ._totals import Totals
from ._types import Pair
from .errors import FitError

VERSION = 1
_FIELDS = {
    "lsfit.Sums": {"degree", "predictors", "n", "totals"},
    "lsfit.Window": {"degree", "size", "span", "points"},
}
_UNKNOWN = "?"
_NUMBER = re.compile(r"(-?[0-9a-f]+)(?:/([1-9a-f][0-9a-f]*))?")
_MAX_TOTAL_BITS = 16 * MAX_BITS  # above any total of numbers within the limits
_MAX_PUNCTUATION = 64  # a state is one flat object, so parsing it takes little memory


def dump(kind: str, fields: dict[str, Any]) -> str:
    state = {"format": kind, "version": VERSION, **fields}
    text = json.dumps({**state, "checksum": _checksum(state)})
    if len(text) > MAX_TEXT:
        raise FitError(f"the state needs more than {MAX_TEXT:,} characters: keep fewer points")
    return text


def load(kind: str, text: object) -> dict[str, Any]:
    """The fields of a saved state that is whole and unaltered."""
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"text is {shown(text)}: pass the str that to_json() returned")
    if len(text) > MAX_TEXT:
        raise FitError(f"text has more than {MAX_TEXT:,} characters: pass what to_json() returned")
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    if sum(map(text.count, ",[{")) > _MAX_PUNCTUATION:
        raise damaged("it is not one flat object; if a newer lsfit wrote it, upgrade")
    try:
        state = json.loads(text)
    except ValueError:
        raise damaged("it is cut off or is not JSON") from None
    if not isinstance(state, dict) or state.get("format") != kind:
        raise FitError(f"text is not a saved {kind}: pass what {kind}.to_json() returned")
    version = state.get("version")
    if type(version) is int and version > VERSION:
        raise FitError(
            f"text has format version {shown(version)}, and this lsfit reads up to {VERSION}: "
            "upgrade lsfit"
        )
    if state.pop("checksum", None) != _checksum(state):
        raise damaged("its checksum does not match")
    if version != VERSION or state.keys() != _FIELDS[kind] | {"format", "version"}:
        raise damaged("it does not have the fields of its version")
    return state


def damaged(reason: str) -> FitError:
    return FitError(f"the saved text is damaged ({reason}): restore it, or start from the data")


def dump_numbers(ratios: list[Pair]) -> str:
    """Numbers in lowest terms, in hexadecimal, which Python reads back at any length."""
    words = []
    for top, bottom in ratios:
        common = gcd(top, bottom)
        top, bottom = top // common, bottom // common
        words.append(f"{top:x}" if bottom == 1 else f"{top:x}/{bottom:x}")
    return " ".join(words)


def load_numbers(field: object, max_bits: int = MAX_BITS) -> list[Pair]:
    if not isinstance(field, str):
        raise damaged(f"{shown(field)} is not a string of numbers")
    ratios = []
    for word in field.split():
        match = _NUMBER.fullmatch(word)
        if not match:
            raise damaged(f"{shown(word)} is not a number")
        top, bottom = int(match[1], 16), int(match[2] or "1", 16)
        if max(abs(top), bottom).bit_length() > max_bits:
            raise damaged("a number is too long")
        ratios.append((top, bottom))
    return ratios


def dump_totals(totals: Totals) -> str:
    ratios, shape = totals.ratios(), totals.shape
    words = dump_numbers(ratios) if totals.has_yy else f"{dump_numbers(ratios[:-1])} {_UNKNOWN}"
    fields = {"degree": shape.degree, "predictors": shape.predictors, "n": totals.n}
    return dump("lsfit.Sums", {**fields, "totals": words})


def load_totals(text: object) -> Totals:
    state = load("lsfit.Sums", text)
    try:
        shape = read_shape(state["degree"], state["predictors"])
        n = read_count(state["n"], "n", 0, 10**100)
    except (TypeError, FitError) as error:
        raise damaged(str(error)) from None
    words = state["totals"]
    if not isinstance(words, str) or words.count(" ") >= len(shape.pairs):
        raise damaged("it has the wrong number of totals")
    has_yy = not words.endswith(_UNKNOWN)
    ratios = load_numbers(words if has_yy else words[:-1] + "0", _MAX_TOTAL_BITS)
    if len(ratios) != len(shape.pairs):
        raise damaged("it has the wrong number of totals")
    weight = ratios[0][0]
    if weight < 0 or (weight > 0) != (n > 0):
        raise damaged("its count and its total weight disagree")
    return Totals.from_ratios(shape, n, ratios, has_yy)


def _checksum(state: dict[str, Any]) -> str:
    canonical = json.dumps(state, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
