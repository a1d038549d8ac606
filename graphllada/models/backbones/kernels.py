"""Quicker stand-ins for a backbone's linear layers, for decoding. The layers' own weights are left as they are."""

import platform
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn

from graphllada.models.backbones.int8_product import Int8Product, has_amx

Kernel = Callable[[Tensor], Tensor]

_TINY = 1e-8


def has_int8(device: torch.device) -> bool:
    """FBGEMM runs only on x86. Some builds of PyTorch for ARM name it as their engine too, and then fail in it."""
    is_x86 = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(torch, "quantize_per_channel")


def is_plain(layer: nn.Module) -> bool:
    """Whether its weight is an ordinary tensor, and neither sharded nor in four bits."""
    return isinstance(layer, LoraLinear | nn.Linear) and type(layer.weight) is nn.Parameter


def merged_weight(layer: LoraLinear) -> Tensor:
    return layer.weight.float() + layer.get_delta_weight("default")


def float_kernel(weight: Tensor, bias: Tensor | None) -> Kernel:
    return partial(nn.functional.linear, weight=weight, bias=bias)


def wide_kernel(weight: Tensor, bias: Tensor | None) -> Kernel:
    """In float64, so that the float32 result does not depend on how the library splits a batch of this size."""
    wide = float_kernel(weight.double(), None if bias is None else bias.double())
    return lambda inputs: wide(inputs.double()).to(inputs.dtype)


class Int8Kernel:
    """Each position has a scale of its own, so its batch does not affect it.

    `peaks` are typical largest values of the input's features. A few are far above the rest, and would leave those
    no precision, so half of each one's size is moved into the weights (SmoothQuant; Xiao et al. 2023).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, peaks: Tensor) -> None:
        weight = weight.float()
        moved = (peaks.clamp(min=float(peaks.median()) + _TINY) / weight.abs().amax(0).clamp(min=_TINY)).sqrt()
        weight, self._shrink = weight * moved, 1 / moved
        # Seven bits, since AVX2 adds pairs of products in sixteen.
        steps = weight.abs().amax(1).clamp(min=_TINY) / 63
        self._product = (_amx_product if has_amx() else _fbgemm_product)(weight, steps)
        self._bias = torch.zeros(len(weight)) if bias is None else bias.float()

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs * self._shrink
        peak = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=_TINY)
        product = self._product(rows.div_(peak))
        return torch.addcmul(self._bias, product, peak, out=product).to(inputs.dtype)


def _amx_product(weight: Tensor, steps: Tensor) -> Kernel:
    product = Int8Product((weight / steps[:, None]).round_().to(torch.int8), steps / 127)
    return lambda rows: product(rows.mul_(127).round_().to(torch.int8))


def _fbgemm_product(weight: Tensor, steps: Tensor) -> Kernel:
    with warnings.catch_warnings(action="ignore"):  # Deprecated, and no successor is as quick on few rows.
        quantized = torch.quantize_per_channel(weight, steps.double(), torch.zeros_like(steps).long(), 0, torch.qint8)
    packed = torch.ops.quantized.linear_prepack(quantized, None)
    return lambda rows: torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(rows, 1 / 127, 128, packed)


@contextmanager
def standing_in(products: Mapping[nn.Module, Kernel]) -> Iterator[None]:
    for layer, product in products.items():
        vars(layer)["forward"] = product
    try:
        yield
    finally:
        for layer in products:
            del vars(layer)["forward"]
