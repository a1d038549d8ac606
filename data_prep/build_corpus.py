"""Writes the default model's training pairs, from the project's corpus and Rel2Text's training part.

python data_prep/build_corpus.py data/rel2text -o data/corpus
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from composing.composer import Composer, Record
from composing.files import CORPUS, Entry, WholeText, read_entries, read_kinds, read_texts
from composing.held_out import HeldOut, read_tsv, rel2text, stems
from composing.names import Names
from composing.variants import Variants

from graphllada.english.topics import ends_its_subject
from graphllada.graphs.names import name_relation

_SIZES = {1: 0.27, 2: 0.29, 3: 0.23, 4: 0.13, 5: 0.06, 6: 0.02}


def corpus() -> tuple[list[Entry], list[WholeText]]:
    shared = read_kinds(CORPUS / "names.txt")
    entries = [entry for path in sorted(CORPUS.glob("relations/*.txt")) for entry in read_entries(path, shared)]
    return entries, [text for path in sorted(CORPUS.glob("texts/*.txt")) for text in read_texts(path)]


def composed(entries: list[Entry], held_out: HeldOut, count: int, rng: random.Random) -> Iterator[Record]:
    composer = Composer(entries, Names(read_kinds(CORPUS / "names.txt"), rng), Variants(held_out, rng), rng)
    for size in rng.choices(list(_SIZES), list(_SIZES.values()), k=count):
        yield composer(size) | {"category": "composed"}


def whole(text: WholeText, noted: bool) -> Record:
    """`noted` says which subjects have ended, as decoding does."""
    triples = [[f.subject, f.relation, f.object, *filter(None, [dict(f.qualifiers)])] for f in text.facts]
    ended = [f.subject for f in text.facts if ends_its_subject(name_relation(f.relation)) and f.object != "false"]
    return {"triples": triples, "text": text.text, "category": "whole", "ended": ended * noted}


def rel2text_records(folder: Path, part: str, described: bool) -> Iterator[Record]:
    meanings = {row["relation"]: row["rel_desc"] for row in read_tsv(folder / "annotated.tsv")} if described else {}
    for subject, relation, value, sentence in rel2text(folder, part):
        notes = {"descriptions": {relation: meanings[relation]}} if meanings.get(relation) else {}
        yield {"triples": [[subject, relation, value]], "text": sentence, "category": "Rel2Text"} | notes


def rel2text_training(folder: Path, described: bool) -> Iterator[Record]:
    lines = (CORPUS / "rel2text-left-out.txt").read_text().splitlines()
    left_out = {int(number) for line in lines if not line.startswith("#") for number in line.split()}
    return (own for number, own in enumerate(rel2text_records(folder, "train", described), 1) if number not in left_out)


def write(path: Path, records: Iterable[Record]) -> None:
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rel2text", type=Path, help="A folder with train.json, dev.json, test.json and annotated.tsv.")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--composed", type=int, default=28_000, help="How many pairs to compose.")
    parser.add_argument("--repeats", type=int, default=3, help="How often each whole text is listed.")
    parser.add_argument("--sample", type=int, help="Keeps only this many of the pairs, to mix with other data.")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder, output, held_out = arguments.rel2text, arguments.output, HeldOut.of(arguments.rel2text)
    entries, texts = corpus()
    used = [(own.place, own.relation) for own in entries] + [(t.place, f.relation) for t in texts for f in t.facts]
    used += [(own.place, qualifier.relation) for own in entries for qualifier in own.qualifiers]
    used += [(t.place, name) for t in texts for f in t.facts for name, _ in f.qualifiers]
    if met := [f"{place}: {relation}" for place, relation in used if relation in held_out]:
        parser.error("these relations are held out for evaluation. Remove them:\n" + "\n".join(met))

    output.mkdir(parents=True, exist_ok=True)
    pairs = [
        *composed(entries, held_out, arguments.composed, random.Random(arguments.seed)),
        *(whole(text, noted=turn > 0) for turn in range(arguments.repeats) for text in texts),
        *(record for described in (False, True) for record in rel2text_training(folder, described)),
    ]
    pairs = random.Random(arguments.seed).sample(pairs, arguments.sample) if arguments.sample else pairs
    write(output / "train.jsonl", pairs)
    for part in "dev", "test":
        write(output / f"rel2text-{part}.jsonl", rel2text_records(folder, part, described=False))
        write(output / f"rel2text-{part}-described.jsonl", rel2text_records(folder, part, described=True))

    known, tested = {stems(relation) for _, relation in used}, {fact[1] for fact in rel2text(folder, "test")}
    twins = sum(stems(relation) in known for relation in tested)
    print(f"{len(entries):,} entries, {len(known):,} relations apart from near twins, {len(texts):,} whole texts.")
    print(f"{len(pairs):,} pairs. {twins} of Rel2Text's {len(tested)} test relations have a near twin in the corpus.")


if __name__ == "__main__":
    main()
