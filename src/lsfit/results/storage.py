"""The saved form of sums, windows and fits. docs/storage.md defines it."""

import re
from math import gcd
from typing import Any

from .._exact.limits import MAX_BITS, MAX_TEXT
from .._exact.ratio import ZERO, Pair, Ratio
from .._exact.scales import from_ratios
from .._exact.totals import Totals
from .._input.numbers import shown
from .._input.options import read_count, read_terms
from ..errors import FitError
from ..solution.model import Model

VERSION = 2
_FIELDS = {
    "lsfit.Sums": {"degree", "predictors", "names", "n", "n_weighted", "totals"},
    "lsfit.Window": {"degree", "size", "span", "points"},
}
_UNKNOWN = "?"  # This stands in the place of a Σy² that is not known.
_NUMBER = r"(-?[0-9a-f]+)(?:/([1-9a-f][0-9a-f]*))?"
_MAX_SAVED_COUNT = 10**100  # Merging can take n past any limit on input, but not this far.
_MAX_TOTAL_BITS = 16 * MAX_BITS  # No total of numbers within the limits has this many bits.


def dump(kind: str, fields: dict[str, Any]) -> str:
    import json  # It is imported late, since it is slow to load and most programs never save.

    state = {"format": kind, "version": VERSION, **fields}
    text = json.dumps({**state, "checksum": _checksum(state)})
    if len(text) > MAX_TEXT:
        raise FitError(f"the state needs more than {MAX_TEXT:,} characters: keep fewer points")
    return text


def load(kind: str, text: object) -> dict[str, Any]:
    """Check a saved text, and give its fields, with defaults for any that its version lacks."""
    import json

    if not isinstance(text, (str, bytes)):
        raise TypeError(f"text is {shown(text)}: pass the str that to_json() returned")
    if len(text) > MAX_TEXT:
        raise FitError(f"text has more than {MAX_TEXT:,} characters: pass what to_json() returned")
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    try:
        state = json.loads(text)
    except (ValueError, RecursionError):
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
    if version == 1 and kind == "lsfit.Sums":
        state |= {"names": None, "n_weighted": 0}
    if version not in (1, VERSION) or state.keys() != _FIELDS[kind] | {"format", "version"}:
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
        match = re.fullmatch(_NUMBER, word)
        if not match:
            raise damaged(f"{shown(word)} is not a number")
        top, bottom = int(match[1], 16), int(match[2] or "1", 16)
        if max(abs(top), bottom).bit_length() > max_bits:
            raise damaged("a number is too long")
        ratios.append((top, bottom))
    return ratios


def dump_number(number: Ratio | None) -> str | None:
    return None if number is None else dump_numbers([(number.numerator, number.denominator)])


def load_number(field: object) -> Ratio | None:
    if field is None:
        return None
    numbers = load_numbers(field)
    if len(numbers) != 1:
        raise damaged(f"{shown(field)} is not one number")
    return Ratio(*numbers[0])


def dump_totals(totals: Totals) -> str:
    ratios, terms = totals.ratios(), totals.terms
    words = dump_numbers(ratios) if totals.has_yy else f"{dump_numbers(ratios[:-1])} {_UNKNOWN}"
    model = {"degree": terms.degree, "predictors": terms.predictors, "names": terms.labels}
    counts = {"n": totals.n, "n_weighted": min(max(totals.n_weighted, 0), totals.n)}
    return dump("lsfit.Sums", {**model, **counts, "totals": words})


def load_totals(text: object) -> Totals:
    state = load("lsfit.Sums", text)
    try:
        terms = read_terms(state["degree"], state["predictors"])
        n = read_count(state["n"], "n", 0, _MAX_SAVED_COUNT)
        n_weighted = read_count(state["n_weighted"], "n_weighted", 0, n)
    except (TypeError, FitError) as error:
        raise damaged(str(error)) from None
    if (names := state["names"]) is not None:
        if not isinstance(names, list) or [*map(type, names)] != [str] * (terms.predictors or 0):
            raise damaged("it does not have one name per predictor")
        terms = terms.labelled(tuple(names) or None)
    words = state["totals"]
    if not isinstance(words, str) or words.count(" ") >= len(terms.pairs):
        raise damaged("it has the wrong number of totals")
    has_yy = not words.endswith(_UNKNOWN)
    ratios = load_numbers(words if has_yy else words[:-1] + "0", _MAX_TOTAL_BITS)
    if len(ratios) != len(terms.pairs):
        raise damaged("it has the wrong number of totals")
    weight = ratios[0][0]
    if weight < 0 or (weight > 0) != (n > 0):
        raise damaged("its count and its total weight disagree")
    return from_ratios(terms, n, ratios, n_weighted, has_yy)


def dump_model(model: Model) -> dict[str, Any]:
    """The state of a pickled fit."""
    return {
        "sums": dump_totals(model.totals),
        "degree": model.degree,
        "intercept": dump_number(model.fixed_intercept),
        "names": model.names,
        "known_sigma": model.known_sigma,
        "sigma": dump_number(model.sigma),
        "basis": model.basis,
        "log_weights": model.log_weights,
    }


def load_model(state: dict[str, Any]) -> Model:
    totals, degree, names = load_totals(state["sums"]), state["degree"], state["names"]
    if "labels" in state:  # Only a pickle of format version 1 has this key.
        intercept = None if state["fit_intercept"] else ZERO
        return Model(totals.labelled(state["labels"] or names), degree, intercept, names)
    intercept, sigma = load_number(state["intercept"]), load_number(state["sigma"])
    model = Model(totals, degree, intercept, names, state["known_sigma"], sigma, state["basis"])
    return model._replace(log_weights=state.get("log_weights"))  # Older pickles lack this key.


def _checksum(state: dict[str, Any]) -> str:
    import hashlib
    import json

    # Sixteen hexadecimal digits, or 64 bits, are plenty to detect an accident.
    canonical = json.dumps(state, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
