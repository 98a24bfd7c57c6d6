"""Tell the user about a long job before it starts."""

import warnings

LONG_SECONDS = 300
UNITS = (("years", 365.25 * 86_400), ("days", 86_400), ("hours", 3_600), ("minutes", 60))


def warn_if_long(seconds: float) -> None:
    if seconds < LONG_SECONDS:
        return
    amount, unit = next((seconds / size, unit) for unit, size in UNITS if seconds >= 2 * size)
    rounded = float(f"{amount:.2g}")
    warnings.warn(f"this will take about {rounded:,.0f} {unit}; Ctrl-C stops it", stacklevel=2)
