import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from published import write_checkpoint
from toy import as_json_lines, tiny_recipe, toy_corpus, write_backbone

from graphllada.cli.app import main
from graphllada.training.run import train

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
torch.set_num_threads(1)  # Tiny models only lose time to threads.


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="folder with webnlg/, golden/ and the other sets in docs/development.md")
    parser.addoption("--gpu", action="store_true", help="run the tests of a CUDA GPU, in place of the others")


def pytest_configure(config):
    if not config.getoption("--gpu"):  # The other tests expect the CPU's results.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if (item.path.name == "test_gpu.py") == config.getoption("--gpu")]


@pytest.fixture(scope="session")
def data(request):
    return request.config.getoption("--data") or pytest.skip("needs --data=FOLDER")


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    write_backbone(folder)
    return folder


@pytest.fixture(scope="session")
def toy_model(backbone, tmp_path_factory):
    """The folder of a tiny model trained through both stages."""
    folder = tmp_path_factory.mktemp("toy-model")
    train(tiny_recipe(backbone, stage1=20, stage2=400), toy_corpus(2000, seed=0), folder)
    return folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("GRAPHLLADA_CACHE", str(tmp_path_factory.mktemp("cache") / "evaluate.sqlite"))


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """Folders of tiny random checkpoints in the published layouts, by family."""
    return {family: write_checkpoint(family, tmp_path_factory.mktemp(family)) for family in ("llada", "dream")}


@pytest.fixture
def run(capsys):
    def run_command(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return exit_.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture
def pairs(write):
    return write("pairs.jsonl", as_json_lines(toy_corpus(12, seed=3)))
