import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

MARKUP = '</p></svg><script>document.title="run"</script><img src=x>'
GRAPHS = [
    {"id": "fine", "triples": [["Ann", "birth place", "Oslo"], ["Oslo", "mayor", MARKUP]]},
    {"id": MARKUP, "triples": [["Cyd", "shoe size", "Dov"]]},
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append((self.tags[-1][0] if self.tags else "", text))

    def within(self, wanted):
        return [text for tag, text in self.texts if tag == wanted]


@pytest.fixture
def report(run, write, toy_model, tmp_path):
    graphs = write("a.jsonl", "\n".join(map(json.dumps, GRAPHS)))
    options = ["--model", toy_model, "--literal", 0.01, "--report", tmp_path / "a.html"]
    assert run("verbalize", graphs, "-o", tmp_path / "out.jsonl", *options)[0] == 0
    return tmp_path / "a.html"


def test_flagged_texts_come_first_with_their_nodes_marked_and_drawn(run, report, tmp_path):
    assert run("report", tmp_path / "out.jsonl", "-o", tmp_path / "b.html")[0] == 0
    for path in (report, tmp_path / "b.html"):
        page = Page(path.read_text(encoding="utf-8"))
        assert ["data-flagged" in attributes for tag, attributes in page.tags if tag == "article"] == [True, False]
        assert {"Cyd", "Dov", "Ann", "Oslo", MARKUP} <= set(page.within("mark"))
        marked, drawn = (
            {a["data-node"] for tag, a in page.tags if tag == t and "data-node" in a} for t in ("mark", "g")
        )
        assert marked == drawn and len(drawn) == 5
        assert not [attributes for _, attributes in page.tags if {"src", "href"} & attributes.keys()]


def test_a_limit_is_stated_on_the_page(run, report, tmp_path):
    run("report", tmp_path / "out.jsonl", "-o", report, "--limit", 1)
    assert "Showing 1 of 2 texts" in report.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_in_a_browser_names_stay_text_and_the_controls_work(report, tmp_path):
    probe = """<script>flagged.click();
    document.querySelector("mark").dispatchEvent(new MouseEvent("mouseover", {bubbles: true}))</script>"""
    report.write_text(report.read_text(encoding="utf-8").replace("</body>", probe), encoding="utf-8")
    quiet = ["disable-gpu", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"]
    flags = ["headless", "dump-dom", f"user-data-dir={tmp_path / 'profile'}", *quiet]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags), report.as_uri()]
    page = Page(subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout)
    assert page.within("title")[0] == "Review of out.jsonl"
    assert ["hidden" in attributes for tag, attributes in page.tags if tag == "article"] == [False, True]
    assert [tag for tag, attributes in page.tags if "lit" in attributes.get("class", "").split()] == ["mark", "g"]
