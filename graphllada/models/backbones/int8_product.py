"""Products in eight bits by oneDNN, which uses the matrix units (AMX) of Intel's server processors since 2023."""

import torch
from torch import Tensor, nn

_TILE_ROWS = 16


def has_amx() -> bool:
    return torch.cpu._is_amx_tile_supported() and hasattr(torch.ops.onednn, "qlinear_pointwise")


class Int8Product:
    """`rows @ weight.T * steps` in float32, for int8 rows and weights. The sums are exact, whatever the batch.

    On a CPU without VNNI, they are exact only for weights of seven bits.
    """

    def __init__(self, weight: Tensor, steps: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(weight.contiguous(), None)
        self._steps, self._zeros = steps.float(), torch.zeros(len(steps), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        flat = rows.flatten(end_dim=-2)
        # oneDNN compiles and keeps a kernel for each shape, so it is shown only eight heights for each doubling.
        grain = max(_TILE_ROWS, 1 << len(flat).bit_length() >> 4)
        padded = nn.functional.pad(flat, (0, 0, 0, -len(flat) % grain if len(flat) else grain))
        product = torch.ops.onednn.qlinear_pointwise(
            padded, 1.0, 0, self._packed, self._steps, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product[: len(flat)].unflatten(0, rows.shape[:-1])
