"""A bar for simulated time, in a terminal or a notebook."""

import sys
from typing import Any

from tqdm import tqdm


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def time_bar(start: float, end: float, shown: bool) -> Any:
    """It appears only once a second has passed. Move it with `bar.update(time - bar.n)`."""
    layout = "{percentage:3.0f}% |{bar}| t = {n:.6g} of {total:.6g}, {remaining} left"
    return tqdm(initial=start, total=end, bar_format=layout, delay=1, miniters=0, disable=not shown)
