"""Importing bitsandbytes before peft or transformers does, which they do whenever it is installed."""

import logging
import sys
from importlib import import_module
from importlib.util import find_spec
from unittest.mock import patch


def import_bitsandbytes() -> bool:
    """Whether it is installed. On a CPU with bfloat16, its import would fetch a kernel from the Hub and run it."""
    if "bitsandbytes" in sys.modules:
        return True
    if find_spec("bitsandbytes") is None:
        return False
    if find_spec("kernels") is not None:
        # It then computes without the kernel, and says so in a warning that would only alarm.
        quiet = patch.object(logging.getLogger("bitsandbytes.backends.cpu.ops"), "disabled", True)
        with patch("kernels.get_kernel", side_effect=ImportError), quiet:
            import_module("bitsandbytes")
    return True
