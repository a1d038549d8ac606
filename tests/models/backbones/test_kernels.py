"""Where the eight-bit kernel is used."""

import platform
from types import SimpleNamespace

import pytest
import torch

import graphllada
from graphllada.models.backbones import kernels
from graphllada.models.backbones.int8_product import Int8Product, has_amx
from graphllada.models.backbones.kernels import Int8Kernel, has_int8

needs_amx = pytest.mark.skipif(not has_amx(), reason="needs a CPU with AMX")


def pretend(monkeypatch, machine, engine):
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(torch.backends, "quantized", SimpleNamespace(engine=engine))


@pytest.mark.parametrize(
    ("machine", "engine", "usable"),
    [
        ("x86_64", "x86", True),
        ("AMD64", "fbgemm", True),
        ("x86_64", "qnnpack", False),
        ("aarch64", "x86", False),
        ("aarch64", "fbgemm", False),
        ("arm64", "qnnpack", False),
    ],
)
def test_int8_needs_both_the_processor_and_the_engine(monkeypatch, machine, engine, usable):
    pretend(monkeypatch, machine, engine)
    assert has_int8(torch.device("cpu")) == usable


def test_an_arm_build_that_names_the_x86_engine_writes_without_int8(published, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError("unknown architecture")

    model, graphs = graphllada.load(published["llada"], precision="float32"), [[("Ann", "friend", "Bob")]]
    pretend(monkeypatch, "aarch64", "x86")
    monkeypatch.setattr(torch.ops.quantized, "linear_prepack", fail)
    monkeypatch.setattr(kernels, "Int8Product", fail)
    asked, plain = (model.verbalize(graphs, int8=int8, steps=2, retries=0, trace=True) for int8 in (True, False))
    assert asked == plain and "needs an x86 CPU" in caplog.text


@needs_amx
@pytest.mark.parametrize("height", [0, 1, 16, 17, 300, 1025])
def test_an_amx_product_is_exact_at_any_height(height):
    torch.manual_seed(height)
    weight, rows = (torch.randint(-127, 128, shape, dtype=torch.int8) for shape in [(48, 96), (2, height, 96)])
    assert torch.equal(Int8Product(weight, torch.full((48,), 0.5))(rows), rows.float() @ weight.float().T / 2)


@needs_amx
def test_amx_and_fbgemm_round_alike(monkeypatch):
    torch.manual_seed(0)
    weight, rows = torch.randn(48, 96), torch.randn(5, 96)
    on_amx = Int8Kernel(weight, None, rows.abs().amax(0))(rows)
    monkeypatch.setattr(kernels, "has_amx", lambda: False)
    torch.testing.assert_close(on_amx, Int8Kernel(weight, None, rows.abs().amax(0))(rows), atol=1e-3, rtol=1e-3)
