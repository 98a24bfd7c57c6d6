"""Custom properties as text, so that they compare the same from XML, JSON and the command line."""

import json
from collections.abc import Mapping
from typing import Any


def property_texts(values: Mapping[str, Any]) -> dict[str, str]:
    """A nested value's members are named ``outer.inner``."""
    texts = {}
    for name, value in values.items():
        if isinstance(value, dict):
            texts |= {f"{name}.{inner}": text for inner, text in property_texts(value).items()}
        else:
            texts[name] = value if isinstance(value, str) else json.dumps(value)
    return texts
