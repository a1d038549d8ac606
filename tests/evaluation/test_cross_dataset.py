"""The script behind the docs' table, on a few graphs. It downloads the default backbone and the checker."""

import json
import runpy
import sys
from pathlib import Path

from baselines import write_language_model

SCRIPT = str(Path(__file__).parents[2] / "eval/benchmark/cross_dataset.py")


def test_it_trains_the_baseline_once_and_keeps_the_texts_of_each_column(write, tmp_path, monkeypatch, capsys):
    for split, town in {"train": "Oslo", "dev": "Rome", "test": "Lima"}.items():
        facts = f"<modifiedtripleset><mtriple>{town} | mayor | Bob</mtriple></modifiedtripleset>"
        write(f"w/{split}/a.xml", f'<benchmark><entry eid="1">{facts}<lex>Bob leads {town}.</lex></entry></benchmark>')
    for name in ("tekgen.json", "lagrange/lagrange_test.json"):
        write(name, json.dumps({"triples": "<S>Ann<P>lives in<O>Oslo", "sentence": "Ann lives in Oslo."}))
    tables = [
        {
            "tripleset": [[name, "lives in", "Oslo"]],
            "annotations": [{"source": source, "text": f"{name} lives in Oslo."}],
        }
        for name, source in {"Cyd": "e2e", "Dov": "webnlg"}.items()
    ]
    write("rel2text.jsonl", json.dumps({"triples": [["Eve", "lives in", "Oslo"]], "text": "Eve lives in Oslo."}))
    write("dart.json", json.dumps(tables))
    write_language_model("seq2seq", tmp_path / "t5")
    write("r.toml", 'baseline.model = "t5"\ndata.name = "WebNLG"\ntraining.stage2.steps = 2')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["", "w", "tekgen.json", "dart.json", "--t5-recipe=r.toml", "--json=rows.json"])

    runpy.run_path(SCRIPT, run_name="__main__")
    weights = Path("runs/t5-small/model.safetensors")
    trained = weights.stat().st_mtime_ns
    sys.argv += ["--lagrange=lagrange", "--rel2text=rel2text.jsonl"]
    runpy.run_path(SCRIPT, run_name="__main__")

    assert weights.stat().st_mtime_ns == trained
    assert "| System | Trained on | WebNLG | Rel2Text | wikidata-tekgen | DART | LAGRANGE |" in capsys.readouterr().out
    kept, left_out = Path("runs/texts/webnlg/DART.txt").read_text().splitlines()
    assert "Cyd" in kept and left_out == ""
    rows = json.loads(Path("rows.json").read_bytes())
    found = {(row["system"], row["trained_on"], row["graphs"], row["omissions"]) for row in rows}
    assert found == {
        ("default", "graphllada's corpus + Rel2Text", 1, 0),
        ("webnlg", "graphllada's corpus + Rel2Text + WebNLG", 1, 0),
        ("template", "nothing", 1, 0),
        ("T5-small", "WebNLG", 1, 1),
    }
