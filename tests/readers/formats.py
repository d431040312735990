"""One corpus written in every format. A writer takes an empty folder and documents, and returns the source to read.

Tagged formats get tags of their own tagset, so that they agree on which tokens are content words and names.
"""

import csv
import gzip
import json
import random
import zipfile
from functools import partial
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import pyarrow as pa
import pyarrow.parquet as pq


class Token(NamedTuple):
    word: str
    lemma: str
    kind: str  # a key of TAGS


class Document(NamedTuple):
    id: str  # digits, as wlp needs
    year: int
    tokens: list[Token]

    @property
    def text(self):
        return " ".join(token.word for token in self.tokens)


TAGSETS = ("claws7", "stts", "czech", "estonian", "universal", "penn")
TAGS = {
    kind: dict(zip(TAGSETS, tags.split(), strict=True))
    for kind, tags in {
        "noun": "nn1 NN NNFS1-----A---- S NOUN NN",
        "adjective": "jj ADJA AAFS1----1A---- A ADJ JJ",
        "name": "np1 NE NNFS1-----A---- H PROPN NNP",
        "function": "ii APPR RR--6---------- K ADP IN",
        "stop": "y $. Z:------------- Z PUNCT .",
    }.items()
}
_NOUNS = [
    "harbour",
    "engine",
    "letter",
    "garden",
    "river",
    "market",
    "window",
    "doctor",
    "café",
    "null",
    "nation",
    "bridge",
]
VOCABULARY = [
    *(Token(noun, noun, "noun") for noun in _NOUNS),
    *(Token(f"{noun}s", noun, "noun") for noun in _NOUNS[:6]),
    *(Token(word, word, "adjective") for word in ("quiet", "narrow", "true")),
    *(Token(word, word, "function") for word in ("of", "with", "between")),
    Token("London", "London", "name"),
    *(Token(mark, mark, "stop") for mark in '.,"<&'),
]


def corpus(years=(1650, 1850, 1851, 1999), each=3, length=60, seed=0):
    draw = random.Random(seed)
    return [
        Document(str(100 + n), year, [VOCABULARY[0], *draw.choices(VOCABULARY, k=length - 1)])
        for n, year in enumerate(year for year in years for _ in range(each))
    ]


def _write(path, lines, end="\n", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    return path


def _zipped(write, folder, documents):
    loose = write(folder / "loose", documents)
    with zipfile.ZipFile(folder / "corpus.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(path for path in loose.rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(loose))
    return folder / "corpus.zip"


def wlp(folder, documents, width=3):
    for d in documents:
        rows = [[f"@@{d.id}", "", ""], *([t.word, t.lemma, TAGS[t.kind]["claws7"]] for t in d.tokens)]
        lines = ["\t".join([d.id, str(n), *row][-width:]) for n, row in enumerate(rows)]
        _write(folder / f"fic_{d.year}_{d.id}.txt", lines, "\r\n", "latin-1")
    return folder


def vertical(folder, documents, tagset="czech"):
    lines = []
    for d in documents:
        lines += [f'<opus year="{d.year}">', f'<doc id="{d.id}">', "<s>"]
        for t in d.tokens:
            tag = TAGS[t.kind][tagset]
            cells = {"estonian": [tag, f"{t.lemma}-{tag.lower()}"], "czech": [f"{t.lemma}-1_^(note)", tag]}
            lines.append("\t".join([t.word, *cells.get(tagset, [t.lemma, tag])]))
        lines += ["</s>", "</doc>", "</opus>"]
    return _write(folder / "corpus.vert", lines)


def conllu(folder, documents):
    lines = []
    for d in documents:
        lines += [f"# newdoc id = {d.id}", f"# date = {d.year}"]
        for start in range(0, len(d.tokens), 20):
            lines.append(f"# sent_id = {d.id}-{start}")
            for n, t in enumerate(d.tokens[start : start + 20], 1):
                lines.append("\t".join([str(n), t.word, t.lemma, TAGS[t.kind]["universal"], *"______"]))
            lines.append("")
    return _write(folder / "corpus.conllu", lines)


def erc(folder, documents):
    for d in documents:
        lines = [f"{t.word}    {t.lemma}+0 //_{TAGS[t.kind]['estonian']}_ sg n, //" for t in d.tokens]
        _write(folder / str(d.year) / f"{d.id}.t3", ["<ignoreeri>", "rubriik:", "</ignoreeri>", "<s>", *lines, "</s>"])
    return folder


def _header(year):
    return (
        '<teiHeader><fileDesc><publicationStmt><date type="publication">2016-05-11</date></publicationStmt>'
        f'<sourceDesc><bibl><date type="publication">{year}</date></bibl></sourceDesc></fileDesc></teiHeader>'
    )


def tcf(folder, documents):
    for d in documents:
        tokens = [(f"w{n:x}", t) for n, t in enumerate(d.tokens, 1)]
        lines = [
            '<D-Spin xmlns="http://www.dspin.de/data"><TextCorpus><tokens>',
            *(f'<token ID="{id}">{escape(t.word)}</token>' for id, t in tokens),
            "</tokens><lemmas>",
            *(f'<lemma tokenIDs="{id}">{escape(t.lemma)}</lemma>' for id, t in sorted(tokens)),
            '</lemmas><POStags tagset="stts">',
            *(f'<tag tokenIDs="{id}">{TAGS[t.kind]["stts"]}</tag>' for id, t in tokens),
            f"</POStags></TextCorpus><MetaData>{_header(d.year)}</MetaData></D-Spin>",
        ]
        _write(folder / f"{d.id}.xml", lines)
    return folder


def tei(folder, documents, tagged=True):
    for d in documents:
        words = (
            f'<w lemma={quoteattr(t.lemma)} pos="{TAGS[t.kind]["universal"]}">{escape(t.word)}</w>' for t in d.tokens
        )
        body = "".join(words) if tagged else escape(d.text)
        work = (
            f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{_header(d.year)}<text><body><p>{body}</p></body></text></TEI>'
        )
        _write(folder / f"{d.id}.xml", [work])
    return folder


def _records(documents):
    return [{"id": d.id, "year": d.year, "text": d.text} for d in documents]


def parquet(folder, documents):
    pq.write_table(pa.Table.from_pylist(_records(documents)), folder / "corpus.parquet", row_group_size=5)
    return folder / "corpus.parquet"


def delimited(folder, documents, name="corpus.csv", separator=","):
    with open(folder / name, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "year", "text"], delimiter=separator)
        writer.writeheader()
        writer.writerows(_records(documents))
    return folder / name


def jsonl(folder, documents):
    return _write(folder / "corpus.jsonl", map(json.dumps, _records(documents)))


def jsonl_gzip(folder, documents):
    plain = jsonl(folder, documents)
    (folder / "corpus.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()
    return folder / "corpus.jsonl.gz"


def excel(folder, documents):
    from openpyxl import Workbook

    book = Workbook()
    for row in [["id", "year", "text"], *([int(d.id), d.year, d.text] for d in documents)]:
        book.active.append(row)
    book.save(folder / "corpus.xlsx")
    return folder / "corpus.xlsx"


def text(folder, documents):
    for d in documents:
        _write(folder / str(d.year) / f"{d.id}.txt", [d.text], end="")
    return folder


TAGGED = {
    "wlp": wlp,
    "wlp-4": partial(wlp, width=4),
    "wlp-5": partial(wlp, width=5),
    "wlp-zip": partial(_zipped, wlp),
    "vertical-czech": vertical,
    "vertical-estonian": partial(vertical, tagset="estonian"),
    "vertical-penn": partial(vertical, tagset="penn"),
    "conllu": conllu,
    "erc": erc,
    "tcf": tcf,
    "tei": tei,
}
RAW = {
    "parquet": parquet,
    "csv": delimited,
    "tsv": partial(delimited, name="corpus.tsv", separator="\t"),
    "jsonl": jsonl,
    "jsonl-gz": jsonl_gzip,
    "excel": excel,
    "text": text,
    "text-zip": partial(_zipped, text),
    "tei": partial(tei, tagged=False),
}
