import sys

import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file

from graphllada.models.backbones.mapped import release_pages


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux releases pages")
def test_released_weights_leave_memory_and_keep_their_values_even_if_changed(tmp_path):
    values = torch.arange(1 << 20, dtype=torch.float32)
    paths = [tmp_path / f"{name}.safetensors" for name in ("same", "changed")]
    for path in paths:
        save_file({"weight": values}, path)
    same, changed, copied = *(load_file(path)["weight"] for path in paths), values.clone()
    changed += 1

    def resident():
        return sum(own.rss for own in psutil.Process().memory_maps() if own.path == str(paths[0]))

    assert torch.equal(same, values) and resident() >= values.nbytes
    release_pages([same, changed, copied])
    assert resident() == 0
    assert torch.equal(same, values) and torch.equal(changed, values + 1) and torch.equal(copied, values)
