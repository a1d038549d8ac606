"""The study's scripts, on a tiny backbone and a few graphs."""

import json
import runpy
import sys
from pathlib import Path

import pytest
from baselines import write_language_model
from toy import toy_corpus

SCRIPTS = Path(__file__).parents[2] / "eval"


def run_script(name, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SCRIPTS)
        patch.setattr(sys, "argv", ["", *map(str, arguments)])
        runpy.run_path(str(SCRIPTS / name), run_name="__main__")


@pytest.fixture
def corpora(write):
    for seed, split in enumerate(("train", "test")):
        entries, lines = [], []
        for graph in toy_corpus(40, seed):
            names = [triple.names for triple in graph.triples]
            if "<" not in str(names) and len(names) == 1:
                facts = f"<modifiedtripleset><mtriple>{' | '.join(names[0])}</mtriple></modifiedtripleset>"
                entries.append(f'<entry eid="{graph.id}">{facts}<lex>{graph.texts[0]}</lex></entry>')
                lines.append(json.dumps({"triples": "<S>{}<P>{}<O>{}".format(*names[0]), "sentence": graph.texts[0]}))
        webnlg = write(f"webnlg/{split}/a.xml", f"<benchmark>{''.join(entries)}</benchmark>").parents[1]
        tekgen = write(f"tekgen/{split}.json", "\n".join(lines)).parent
    return webnlg, tekgen


def test_every_run_has_as_many_steps_and_nothing_is_done_twice(corpora, backbone, tmp_path):
    write_language_model("seq2seq", tmp_path / "t5")
    study = tmp_path / "study"
    arguments = [
        *corpora,
        "--study",
        study,
        "--backbone",
        backbone,
        "--t5",
        tmp_path / "t5",
        "--graphs=3",
        "--scale=0.001",
    ]
    run_script("study.py", *arguments)
    traces = {path: path.stat().st_mtime_ns for path in study.rglob("*.trace")}
    run_script("study.py", *arguments)

    assert len(traces) == 10 * 6 + 8 and traces == {path: path.stat().st_mtime_ns for path in traces}
    assert [json.loads(path.read_bytes())["best_step"] for path in study.rglob("history.json")] == [1] * 10
