"""Training's frozen linear layers through oneDNN, which on AMD processors is faster than PyTorch's default, MKL.

Decoding does not use it: oneDNN keeps memory for each shape it meets, and a long run meets very many.
"""

from typing import Any

import torch
from torch import Tensor, nn

# Narrower layers take too little time to matter.
_MIN_WIDTH = 256


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(weight)
        # The kernel that torch.compile emits. Going through `to_mkldnn` loses most of the gain to copies.
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return gradient @ context.saved_tensors[0], None, None


class OneDnnLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        passes_gradient = input.requires_grad and not any(weight.requires_grad for weight in self.parameters())
        in_float32 = input.dtype == self.weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if passes_gradient and input.is_cpu and in_float32 and input.numel():
            return _FrozenProduct.apply(input, self.weight, self.bias)
        return super().forward(input)


def use_onednn(network: nn.Module) -> None:
    if hasattr(torch.ops.mkldnn, "_linear_pointwise") and torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        for module in network.modules():
            if type(module) is nn.Linear and min(module.weight.shape) >= _MIN_WIDTH:
                module.__class__ = OneDnnLinear
