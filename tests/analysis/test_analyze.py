import csv
import json
from xml.etree import ElementTree

import pytest
from browser import Page, in_browser, needs_browser

MARKUP = '</script><script>document.title="run"</script><img src=x>$\\frac$'
HEADER = {"format": "graphllada-trace", "format_version": 1, "texts": 2, "decoding": {"block": 0}}


def record(id_, facts, tokens, steps):
    """As format 1 has it."""
    commits = [
        {"token": token, "step": step, "confidence": 0.5, "role": "end" if token == "</s>" else "text"}
        for token, step in zip(tokens, steps, strict=True)
    ]
    text = "".join(tokens[:-1])
    return {
        **{"id": id_, "text": text, "triples": facts, "terms": facts, "checks": ["found"] * len(facts), "spans": []},
        **{"pieces": [{"text": text, "triples": facts, "trajectory": commits}], "fallback": False, "problems": []},
        **{"missing": [], "finished": True, "format_version": 1},
    }


# The first fixes its length last and is sound. The second fixes it first, lacks Rome and invents Eve.
RECORDS = [
    record("late", [["Ann", "friend", "Bob"]], ["Ann", " is", " friends", " Bob", ".", "</s>"], [0, 3, 2, 1, 4, 90]),
    record("early", [["Rome", "mayor", "Cyd"]], ["Cyd", " met", " Eve", ".", "</s>"], [4, 2, 2, 1, 0]),
]


@pytest.fixture
def trace(write):
    def write_trace(records=RECORDS, name="a.trace", **header):
        return write(name, "".join(json.dumps(line) + "\n" for line in [HEADER | header, *records]))

    return write_trace


def numbers(path):
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    return {(row["measure"], row["group"]): float(row["value"]) for row in rows if row["value"]}


def test_the_numbers_are_those_worked_out_by_hand(run, trace, tmp_path):
    assert run("analyze", trace(), "-o", tmp_path / "a.html", "--csv", tmp_path / "a.csv")[0] == 0
    expected = {
        ("commit time", "entity"): (0 / 5 + 1 / 5 + 4 / 4) / 3,
        ("commit time", "relation"): 2 / 5,
        ("commit time", "function"): 3 / 5,
        ("commit time", "structural"): (4 / 5 + 5 / 5 + 1 / 4 + 0 / 4) / 4,
        ("commit time", "other"): 2.5 / 4,
        ("committed by 0.20", "entity"): 2 / 3,
        ("length fixed", "all"): 0.5,
        ("omissions", "all"): 1 / 4,
        ("omissions", "length fixed in the first quarter"): 1 / 2,
        ("inventions", "length fixed in the first quarter"): 1,
        ("omissions", "length fixed in the last quarter"): 0,
        ("inventions", "length fixed in the last quarter"): 0,
    }
    found = numbers(tmp_path / "a.csv")
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-6)


def test_a_canvas_of_nothing_but_filler_omits_every_node(run, trace, tmp_path):
    empty = record("empty", [["Ann", "friend", "Bob"]], [""], [0])
    empty["pieces"][0]["trajectory"][0]["role"] = "filler"
    assert run("analyze", trace([empty], texts=1), "-o", tmp_path / "a.html", "--csv", tmp_path / "a.csv")[0] == 0
    assert numbers(tmp_path / "a.csv")["omissions", "all"] == 1


@pytest.mark.parametrize("model", ["toy", "llada", "dream"])
def test_any_backbones_trace_is_analysed_and_leaves_the_output_as_it_was(
    run, pairs, toy_model, published, tmp_path, model
):
    verbalize = ["verbalize", pairs, "--to", "jsonl", "--model", published.get(model, toy_model), "--no-guard"]
    verbalize += [] if model == "toy" else ["--steps", 2, "--retries", 0]
    assert run(*verbalize, "--trace", tmp_path / "t")[:2] == run(*verbalize)[:2]
    assert run("analyze", tmp_path / "t", "-o", tmp_path / "a.html", "--csv", tmp_path / "a.csv")[0] == 0
    assert numbers(tmp_path / "a.csv")["decodes", "all"] == 12


def test_a_resumed_run_has_the_trace_of_a_whole_one(run, pairs, toy_model, tmp_path):
    output, path = tmp_path / "out.txt", tmp_path / "t"
    verbalize = ["verbalize", pairs, "--model", toy_model, "-o", output, "--trace", path, "--batch-size", 1]
    run(*verbalize)
    whole = path.read_bytes()
    output.write_bytes(output.read_bytes()[:60])
    path.write_bytes(whole[:-50])
    assert run(*verbalize, "--resume")[0] == 0 and path.read_bytes() == whole
    path.write_bytes(whole[: len(whole) // 2])
    assert "lacks the first 12 texts" in run(*verbalize, "--resume")[2]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "is not a trace's header"),
        (lambda text: text.split("\n", 1)[1], "a.trace:1: is not a trace's header"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2', 1), "a.trace:1: has format 2"),
        (lambda text: text[:-40], "a.trace:3: not a whole record"),
        (lambda text: text.replace('"step": 90', '"step": "x"'), "a.trace:2: not a whole record"),
        (lambda text: text.replace('"step": 90', '"step": -5'), "late: its trajectory is damaged"),
        (lambda text: text.replace('"step": 90', f'"step": {10**400}'), "late: its trajectory is damaged"),
        (lambda text: text.replace('"confidence": 0.5', '"confidence": NaN'), "late: its trajectory is damaged"),
        (lambda text: text.split("\n")[0], "has no trajectory"),
    ],
)
def test_a_damaged_or_newer_trace_is_explained(run, trace, tmp_path, damage, message):
    path = trace()
    path.write_text(damage(path.read_text()))
    status, _, err = run("analyze", path, "-o", tmp_path / "a.html")
    assert status == 2 and message in err and not (tmp_path / "a.html").exists()


def test_a_trace_that_stops_early_is_analysed_with_a_warning(run, trace, tmp_path):
    status, _, err = run("analyze", trace(RECORDS[:1]), "-o", tmp_path / "a.html")
    assert status == 0 and "has 1 texts, and its run had 2" in err


@pytest.fixture
def marked_up(run, trace, tmp_path):
    records = [record(MARKUP, [[MARKUP, "friend", "Bob"]], [MARKUP, " likes", " Bob", "</s>"], [1, 2, 0, 3])] * 2
    traces = [f"+$\\x$<b>={trace(records)}", f"other={trace(name='b.trace')}"]
    outputs = ["-o", tmp_path / "a.html", "--csv", tmp_path / "a.csv", "--plots", tmp_path, "--plot-format", "svg"]
    assert run("analyze", *traces, *outputs)[0] == 0
    return tmp_path / "a.html"


def test_markup_stays_text_in_the_page_the_plots_and_the_csv(marked_up, tmp_path):
    page = Page(marked_up.read_text(encoding="utf-8"))
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("script"), tags.count("b")) == (1, 0) and "+$\\x$<b>" in page.within("td")
    assert all(attributes["src"].startswith("data:") for _, attributes in page.tags if "src" in attributes)
    assert {"+$\\x$<b>", "</script><script>…"} <= set(
        ElementTree.parse(tmp_path / "trajectory.svg").getroot().itertext()
    )
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()[1].startswith("\"'+$")


@needs_browser
def test_in_a_browser_a_decode_is_replayed_step_by_step(marked_up):
    page = in_browser(marked_up, "step.value = 2; step.oninput()")
    assert page.within("title")[0] == "What gets unmasked first" and MARKUP in page.within("span")
    states = [attributes["class"] for tag, attributes in page.tags if tag == "span" and "title" in attributes]
    assert states[:4] == ["token entity latest", "token other masked", "token entity", "token structural masked"]


def test_plots_are_pdf_by_default(run, trace, tmp_path):
    run("analyze", trace(), "-o", tmp_path / "a.html", "--plots", tmp_path / "plots")
    assert [path.read_bytes()[:4] for path in (tmp_path / "plots").iterdir()] == [b"%PDF"] * 5
