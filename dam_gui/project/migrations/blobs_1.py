"""Format 1's blobs, read as dicts and arrays under the names that format 2 gives them."""

import functools
import json
import math
from importlib.resources import files
from typing import Any

import numpy as np

from dam_gui.project.codec import checked

_RENAMED = {
    "Fit": {"wild": "outliers"},
    "Monitor": {"stretch": "inflation", "wild": "outlier_size", "surprises": "innovations"},
    "Mix": {"smooth": "process"},
}


def read(blob: bytes) -> Any:
    """The length of a JSON text, that text, and its arrays in order, each padded to 8 bytes."""
    content = checked(blob)
    at = end = 8 + int.from_bytes(content[:8], "little")

    def convert(node: dict[str, Any]) -> Any:
        nonlocal at
        if node.keys() == {"dtype", "shape"} and isinstance(node["shape"], list):
            array = np.frombuffer(content, node["dtype"], math.prod(map(int, node["shape"])), at)
            at += array.nbytes + -array.nbytes % 8
            return array.reshape(node["shape"])
        if node.keys() == {"class", "fields"} and isinstance(node["fields"], dict):
            return _converted(node["class"], node["fields"])
        return node

    return json.loads(bytes(content[8:end]), object_hook=convert)


def message(text: str, values: dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored the English, which `format_1.json` lists with its codes."""
    code, _, load = _codes()[text].partition(" ")
    if load:
        values = {"load": {"code": f"load.{load}"}}
    if values.get("label") in _codes():
        values = values | {"label": {"code": _codes()[values["label"]]}}
    return {"code": code, "values": values}


def _converted(name: str, fields: dict[str, Any]) -> Any:
    if name == "Phrase":
        return message(**fields)
    if name == "Pits":
        fields["days"] = fields.pop("time") / 86400
    elif name == "Cells":
        fields["values"]["day"] = fields["values"].pop("time") / 86400
    elif name == "Learned":
        found = {"lstm": (None, 0), "svr": (None, 0)}
        for learner, weight in zip(fields.pop("learners"), fields["weights"], strict=True):
            found["lstm" if "layers" in learner else "svr"] = learner, weight
        fields |= {kind: learner for kind, (learner, _) in found.items()}
        fields["weights"] = [weight for _, weight in found.values()]
    return {_RENAMED.get(name, {}).get(key, key): value for key, value in fields.items()}


@functools.cache
def _codes() -> dict[str, str]:
    return dict(json.loads((files(__package__) / "format_1.json").read_bytes()))
