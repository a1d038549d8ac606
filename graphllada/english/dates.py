"""The styles in which a date can be written."""

import re

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
DAY = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{1,4}})\b(?! BC)")


def restyled(date: str, style: str) -> str:
    """From "10 December 1815", which a time may follow."""
    if style not in ("month-day-year", "iso") or not (found := DAY.match(date)):
        return date
    day, month, year = found.groups()
    iso = f"{int(year):04}-{MONTHS.index(month) + 1:02}-{int(day):02}"
    return (iso if style == "iso" else f"{month} {day}, {year}") + date[found.end() :]
