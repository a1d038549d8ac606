"""Training with the frozen weights multiplied in eight bits, forwards and backwards, on an x86 CPU.

LoRA's own weights and gradients stay in float32, as in SwitchBack (Wortsman et al. 2023).
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn

from graphllada.models.backbones.int8_product import Int8Product, has_amx
from graphllada.models.backbones.kernels import Kernel, is_plain

_TINY = 1e-12


def trains_in_int8(device: torch.device) -> bool:
    has_avx2 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and has_avx2 and hasattr(torch.ops.onednn, "qlinear_pointwise")


def int8_kernels(network: nn.Module, typical_loss: Callable[[], Tensor]) -> dict[nn.Module, Kernel]:
    """A stand-in for each LoRA layer. One pass of `typical_loss` shows which features and gradients are large."""
    layers = [layer for layer in network.modules() if isinstance(layer, LoraLinear) and is_plain(layer)]
    inputs, outputs = dict[nn.Module, Tensor](), dict[nn.Module, Tensor]()

    def note(layer: nn.Module, arguments: tuple[Tensor, ...], output: Tensor) -> None:
        inputs[layer], outputs[layer] = arguments[0].detach(), output

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_hook(note))
        loss = typical_loss()
    gradients = dict(zip(outputs, torch.autograd.grad(loss, list(outputs.values())), strict=True))
    return {layer: _Layer(layer, inputs[layer], gradients[layer]) for layer in layers if layer in outputs}


class _Layer:
    def __init__(self, layer: LoraLinear, inputs: Tensor, gradients: Tensor) -> None:
        weight = layer.weight.detach().float()
        self.forwards, self.backwards = _rounded(weight, inputs), _rounded(weight.T, gradients)
        self.bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach().float()
        self.down, self.up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
        self.scaling = layer.scaling["default"]

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = _LoraProduct.apply(inputs.flatten(end_dim=-2), self.down, self.up * self.scaling, self)
        return rows.unflatten(0, inputs.shape[:-1])


class _LoraProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, down: Tensor, up: Tensor, layer: _Layer) -> Tensor:
        low = inputs @ down.T
        context.save_for_backward(inputs, low, down, up)
        context.layer = layer
        return layer.forwards(inputs, layer.bias).addmm_(low, up.T)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        inputs, low, down, up = context.saved_tensors
        low_gradient = gradient @ up
        passed = context.layer.backwards(gradient.contiguous(), torch.zeros(inputs.size(1)))
        return passed.addmm_(low_gradient, down), low_gradient.T @ inputs, (low.T @ gradient).T, None


@dataclass(frozen=True)
class _Rounded:
    """`inputs @ weight.T + bias`, with a scale for each row of the inputs and of the weight."""

    product: Kernel
    steps: Tensor
    shrink: Tensor

    def __call__(self, inputs: Tensor, bias: Tensor) -> Tensor:
        rounded, steps = _fused(_round)(inputs.detach(), self.shrink)
        return _fused(_restore)(self.product(rounded), steps, self.steps, bias)


def _rounded(weight: Tensor, typical: Tensor) -> _Rounded:
    """Half the size of each large feature is moved into the weights, as in decoding."""
    peaks = typical.abs().flatten(end_dim=-2).amax(0)
    moved = ((peaks / peaks.median().clamp(min=_TINY)).clamp(min=1) / weight.abs().amax(0).clamp(min=_TINY)).sqrt()
    weight = weight * moved
    has_vnni = torch.cpu._is_vnni_supported()
    # Seven bits without VNNI, since AVX2 adds pairs of products in sixteen.
    steps = weight.abs().amax(1).clamp(min=_TINY) / (127 if has_vnni else 63)
    whole = (weight / steps[:, None]).round().to(torch.int8).contiguous()
    if has_vnni and not has_amx():
        return _Rounded(partial(torch._int_mm, mat2=whole.T), steps, 1 / moved)
    return _Rounded(Int8Product(whole, torch.ones_like(steps)), steps, 1 / moved)


_fused = cache(partial(torch.compile, dynamic=True))


def _round(inputs: Tensor, shrink: Tensor) -> tuple[Tensor, Tensor]:
    rows = inputs * shrink
    steps = rows.abs().amax(1, keepdim=True).clamp(min=_TINY) / 127
    return (rows * (1 / steps)).round().to(torch.int8), steps


def _restore(product: Tensor, rows: Tensor, columns: Tensor, bias: Tensor) -> Tensor:
    return product * rows * columns + bias
