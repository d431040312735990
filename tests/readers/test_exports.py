"""Exports of databases and platforms, read with no settings."""

import json

import pytest

from tests.readers.reading import read, write
from tests.readers.test_posts import LEITH, lines, v1
from tests.readers.test_table_faults import workbook


def numbered(marker, day, byline="BYLINE"):
    return (
        f"\n{marker:>50}\n\n\n{'The Example Post':>48}\n\n{day:>55}\n{'Final Edition':>46}\n\n"
        f"Mill reopens\n\n{byline}: Edda Voss,\nStaff Writer\n\nSECTION: LOCAL; Pg. 2\n\nLENGTH: 7 words\n\n"
        "The wheel turns\nagain.\n\nMAYOR: Good.\n\nLOAD-DATE: May 1, 2015\n\nLANGUAGE: ENGLISH\n\n"
        f"{'Copyright 2015 Example Ltd':>50}\n"
    )


def unnumbered(day):
    return (
        f"Mill reopens\nThe Example Post\n{day}\n\nCopyright 2015 Example Ltd\nSection:\xa0LOCAL; Pg. 2\n"
        "Length:\xa07 words\nByline:\xa0Edda Voss, Staff Writer\nBody\n\nThe wheel turns\nagain.\nMAYOR: Good.\n"
        "Graphic\nA photo\nLoad-Date:\xa0May 1, 2015\n\n\nEnd of Document\n"
    )


NEXIS = {
    "english": "Terms: mill\n"
    + numbered("1 of 2 DOCUMENTS", "March 4, 1999, Thursday")
    + numbered("2 of 2 DOCUMENTS", "Friday, June 1, 2001"),
    "german": numbered("Dokument 1 von 2", "Donnerstag 4. März 1999", "AUTOR")
    + numbered("Dokument 2 von 2", "1. Juni 2001", "AUTOR"),
    "uni": "Date and Time: May 2, 2024\nDocuments (2)\n1. Mill reopens\n\n"
    + unnumbered("March 4, 1999 Thursday")
    + unnumbered("1 June 2001"),
}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("form", NEXIS)
def test_nexis_articles_have_their_own_dates_and_no_labels(tmp_path, form, end):
    result = read(write(tmp_path / "News2024-05-02.TXT", NEXIS[form].replace("\n", end)), text={"unit": "day"})
    assert result.dates == ["1999-03-04", "2001-06-01"]
    assert {" ".join(text.split()) for text in result["text"]} == {"Mill reopens The wheel turns again. MAYOR: Good."}
    assert (set(result["author"]), result.rejects) == ({"Edda Voss, Staff Writer"}, [])
    assert len(read(tmp_path, where="publication=The Example Post").documents) == 2


def test_a_nexis_article_is_not_dated_by_when_it_was_loaded(tmp_path):
    content = numbered("1 of 2 DOCUMENTS", "March 4, 1999") + numbered("2 of 2 DOCUMENTS", "undated")
    result = read(write(tmp_path / "2024.txt", content))
    assert (result.dates, len(result.rejects)) == (["1999"], 1)


ABSTRACTS = ["Owls hunt. © 1999 Example B.V. All rights reserved.", "© 2001 Example Ltd Bats fly.", ""]
ROWS = list(zip(["Voss E.", "Lind A.", "Roe B."], ["1999", "2001", "2002"], ABSTRACTS, strict=True))
CITATIONS = {
    "scopus.csv": "Authors,Year,Source title,Abstract,EID\n"
    + "".join(f"{a},{y},Zoo,{t or '[No abstract available]'},e{y}\n" for a, y, t in ROWS),
    "savedrecs.txt": "PT\tAU\tPD\tPY\tAB\tDA\n"
    + "".join(f"J\t{a}\tMAY 3\t{y}\t{t}\t2024-01-02\t\n" for a, y, t in ROWS),
    "plain.txt": "FN Clarivate Analytics Web of Science\nVR 1.0\n"
    + "".join(f"PT J\nAU {a}\nAB {t.replace(' fly', chr(10) + '   fly')}\nPY {y}\nER\n\n" for a, y, t in ROWS)
    + "EF",
    "scopus.ris": "".join(f"TY  - JOUR\nAU  - {a}\nPY  - {y}///\nAB  - {t}\nER  - \n\n" for a, y, t in ROWS),
}


@pytest.mark.parametrize("name", [*CITATIONS, "savedrecs.xlsx"])
def test_abstracts_without_notices_or_placeholders(tmp_path, name):
    path = tmp_path / f"2024_{name}"
    if name in CITATIONS:
        write(path, CITATIONS[name])
    else:
        header = ["Authors", "Publication Year", "Abstract", "Article Title", "Publication Date"]
        workbook(path, savedrecs=[header, *([*row, "A title", "MAY 3"] for row in ROWS)])
    result = read(path)
    assert (result["text"], result.dates) == (["Owls hunt.", "Bats fly."], ["1999", "2001"])
    assert (result["author"], result.dropped, result.rejects) == (["Voss E.", "Lind A."], {"no text": 1}, [])


def test_an_abstract_may_speak_of_copyright(tmp_path):
    texts = ["The sign © is old. It is round.", "We study Copyright 1976 as law."]
    assert read(write(tmp_path / "a.csv", "year,abstract\n" + "".join(f"1999,{t}\n" for t in texts)))["text"] == texts


@pytest.mark.parametrize(
    "abstract",
    [
        "© 2019, The Author(s).{}",
        "© 2019 Example Chemical Society.{}",
        "© 2019 {}",
        "Copyright © 2019 J. Voss & Sons, Ltd. {}",
        "© 2019 Example UK Limited, trading as Voss & Lind Group.{}",
        "© 2019 by the authors. Licensee EX, Basel, Switzerland.{}",
        "© 2019 The Authors. Published by Example B.V. All rights reserved.{}",
        "{} (C) 2019 Example Ltd. All rights reserved.",
        "{} (c) 2019 Example Society",
        "© 2018, Example Science+Trade, LLC, part of Example Group. {}",
        "© 2019 Example Ltd{}",
        "© The Author(s) 2019. Published by Example Press. All rights reserved. {}",
    ],
)
def test_a_notice_takes_no_sentence_with_it(tmp_path, abstract):
    text = "Soil of the hills is thin. We ask: (a) how. (b) why. (c) 2000 Dutch farmers replied. They agree."
    assert read(write(tmp_path / "a.csv", f'year,abstract\n2019,"{abstract.format(text)}"\n'))["text"] == [text]


def test_a_notice_at_the_end_goes_whole(tmp_path):
    table = "year,abstract\n2020,Owls hunt. (C) 2020 Example Society under the terms of its agreement\n"
    assert read(write(tmp_path / "a.csv", table))["text"] == ["Owls hunt."]


def test_ris_may_have_a_day_and_no_year(tmp_path):
    assert read(write(tmp_path / "a.ris", "TY  - JOUR\nDA  - 2005/06//\nAB  - Owls\nER  - \n")).dates == ["2005"]


@pytest.mark.parametrize("form", ["english", "uni"])
def test_a_nexis_body_may_say_what_a_label_says(tmp_path, form):
    said = "SOURCE: a miller\n\nUPDATE: May 5, 1999\n\nMAYOR"
    for text in read(write(tmp_path / "a.txt", NEXIS[form].replace("MAYOR", said)))["text"]:
        assert text.split()[5:] == ["again.", *f"{said}: Good.".split()]


def test_metadata_names_no_person(tmp_path):
    scopus = "Authors,Year,Source title,Abstract,Editors,Correspondence Address\nVoss E.,1999,Zoo,Owls,Roe B.,Voss\n"
    assert read(write(tmp_path / "a.csv", scopus))["metadata"] == [[("Source title", "Zoo")]]
    about = dict(read(write(tmp_path / "a.txt", NEXIS["english"]))["metadata"][0])
    assert about == {"publication": "The Example Post", "section": "LOCAL", "language": "ENGLISH"}
    path = write(tmp_path / "a.jsonl", lines(v1(lang="en", place=LEITH), v1(2)))
    assert read(path, "twitter")["metadata"] == [None, None]
    assert read(path, "twitter", keep_columns="language,country")["metadata"] == [
        [("country", "GB"), ("language", "en")],
        [],
    ]


def test_removal_notices_are_no_text(tmp_path):
    gone = ["[removed]", "[ Removed by reddit on account of violating the [content policy](/help/contentpolicy). ]"]
    texts = [*gone, "[removed] is all that I see"]
    comments = [{"id": str(n), "subreddit": "a", "created_utc": 16 * 10**8, "body": t} for n, t in enumerate(texts)]
    assert read(write(tmp_path / "a.jsonl", lines(*comments)))["text"] == texts[2:]
    assert read(write(tmp_path / "a.csv", "year,body\n" + "".join(f"2020,{t}\n" for t in texts)))["text"] == texts[2:]


@pytest.mark.parametrize("indent", [None, 1])
def test_telegram(tmp_path, indent):
    said = {"type": "message", "date": "2020-01-01T02:00:00", "date_unixtime": "1577833200", "from_id": "user1"}
    rich = ["See ", {"type": "italic", "text": "this"}, {"type": "link", "text": "example.org"}]
    messages = [said | {"id": 1, "text": rich}, said | {"id": 2, "text": "echo", "forwarded_from": "B"}]
    messages += [said | {"id": 3, "text": ""}, said | {"id": 4, "type": "service"}]
    group = {"name": "Birders", "type": "public_channel", "id": 7, "messages": messages}
    private = {"name": "Edda", "type": "personal_chat", "id": 8, "messages": messages[:1]}
    result = read(write(tmp_path / "result.json", json.dumps(group, indent=indent)))
    assert (result["text"], result["retweet"], result.dates) == (["See this ", "echo"], [False, True], ["2019"] * 2)
    assert result.dropped == {"no text": 1, "a notice": 1}
    result = read(write(tmp_path / "result.json", json.dumps({"chats": {"list": [group, private]}}, indent=indent)))
    assert (result["id"], result["community"]) == (["7/1", "7/2", "8/1"], ["Birders", "Birders", None])


HTML = '<p>Hi <a href="x">@<span>bo</span></a></p><p>cats &amp; <a href="y">#<span>dogs</span></a><br />bark</p>'
STATUS = {"id": "5", "created_at": "2022-11-05T10:00:00.000Z", "content": HTML, "reblog": None, "language": "en"}
STATUS |= {"spoiler_text": "pets", "account": {"acct": "ann", "created_at": "2017-01-01T00:00:00.000Z"}}
BOOST = STATUS | {"id": "6", "content": "", "reblog": STATUS}
ACTIVITY = {"id": "a", "actor": "ann", "published": STATUS["created_at"]}
OUTBOX = [
    ACTIVITY | {"type": "Create", "object": {"summary": "pets", "content": HTML}},
    ACTIVITY | {"type": "Announce"},
]
MASTODON = {
    "lines.jsonl": lines(STATUS, BOOST),
    "page.json": json.dumps([STATUS, BOOST], indent=2),
    "stream.jsonl": lines(*({"event": "update", "payload": json.dumps(s)} for s in (STATUS, BOOST))),
    "outbox.json": json.dumps({"type": "OrderedCollection", "orderedItems": OUTBOX}),
}


@pytest.mark.parametrize("name", MASTODON)
def test_mastodon(tmp_path, name):
    write(tmp_path / name, MASTODON[name])
    if name == "outbox.json":
        write(tmp_path / "likes.json", '{"orderedItems": ["x"]}')
    result = read(tmp_path, "twitter")
    assert result["text"][0] == "pets\nHi @bo\ncats & #dogs\nbark"
    assert (result["retweet"], result["author"], result.dates) == ([False, True], ["ann"] * 2, ["2022-11-05"] * 2)


def test_jetstreams_second_version(tmp_path):
    def frame(kind, **fields):
        said = {
            "$type": f"network.bsky.jetstream.subscribeEvents#{kind}",
            "did": "did:a",
            "time": "2026-03-04T05:06:07Z",
        }
        return {"$type": "message", "payload": said | fields}

    post = {"collection": "app.bsky.feed.post", "rkey": "k"}
    frames = [
        frame("commit", operation="create", record={"text": "hello", "createdAt": "1999-01-01T00:00:00Z"}, **post),
        frame("commit", operation="delete", **post),
        frame("account", account={"active": False, "status": "deleted"}),
        frame("identity"),
        {"$type": "error", "error": "ConsumerTooSlow"},
    ]
    result = read(write(tmp_path / "a.jsonl", lines(*frames)), "twitter")
    assert (result["text"], result.dates, result.rejects) == (["hello"], ["2026-03-04"], [])
    assert result.deleted == ["at://did:a/app.bsky.feed.post/k", "did:a"]
