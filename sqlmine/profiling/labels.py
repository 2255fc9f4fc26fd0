"""Numbers on an attribute's scale, as text."""

from datetime import datetime, timedelta

from sqlmine.profiling.attribute import Attribute

_EPOCH = datetime(1970, 1, 1)


def exact(attribute: Attribute, number: float) -> float | str:
    """The value that a number stands for: itself, or a date or time in ISO form."""
    if attribute.scale in ("number", "BOOLEAN"):
        return number
    seconds = min(max(number, -62_135_596_800), 253_402_300_799)  # The years 1 to 9999.
    moment = _EPOCH + timedelta(seconds=seconds)
    return str({"DATE": moment.date(), "TIME": moment.time()}.get(attribute.scale, moment))


def spelled(value: float | str) -> str:
    return value if isinstance(value, str) else repr(value + 0.0).removesuffix(".0")


def rounded(attribute: Attribute, number: float) -> str:
    """A statistic as people read it."""
    if attribute.order:
        return attribute.order[int(number) - 1]
    if attribute.scale != "number":
        return spelled(exact(attribute, round(number)))
    return spelled(round(number, 2) if abs(number) >= 100 else float(f"{number:.4g}"))
