import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcomp.errors import InputError
from lexcomp.readers.contract import HOLE
from tests.readers.reading import read, write


def test_wlp_with_all_its_faults(tmp_path):
    rows = [
        "textID\tID\tword\tlemma\tPoS",
        "----",
        "7\t1\t##7\t\t",
        "7\t2\tCaf\xe9s\0\tcaf\xe9\tnn2",
        '7\t3\t"\t\t"',
        "7\t4\t@\t@\tii",
        "7\t5\tjustice\tjustice",
        "7\t6\t&amp;\t&amp;\tcc",
        "",
        "@@8",
        "8\t1\t@home\t@home\tnn1",
    ]
    result = read(
        write(tmp_path / "wlp_acad_1990.txt", "\r\n".join(rows).encode("latin-1")), "coha", where="genre=acad"
    )
    assert result["tagged"] == [["Cafés\tcafé\tnn2", '"\t\t"', HOLE, "&\t&\tcc"], ["@home\t@home\tnn1"]]
    assert (result["id"], result.dates, result.dropped) == (["7", "8"], ["1990"] * 2, {"token without a tag": 1})


def test_a_coha_file_is_named_genre_year_id(tmp_path):
    path = write(tmp_path / "1900s" / "mag_1900_1850.txt", "words\tword\tnn2\r\n")
    assert [(d["id"], d["unit"]) for d in read(path).documents] == [("1850", 1900)]
    assert read(path, where="genre=fic").dropped == {"other genre": 1}


LEXICON = "wordID\tword\twordCS\tlemma\tPoS\r\n---\r\n\r\n"
LEXICON += "9\tcafés\tCafés\tcafé\tnn2\r\n2\t@\t@\t@\tii\r\n5\t@@7\t@@7\t\tfo\r\n"


@pytest.mark.parametrize("zipped", [False, True])
def test_coha_as_a_database(tmp_path, zipped):
    folder = tmp_path / "coha"
    write(folder / "db/1810.txt", "7\t1\t5\r\n7\t2\t9\r\n7\t3\t2\r\n7\t4\t404\r\n7\t5\r\n8\t6\t9\r\n")
    with pytest.raises(InputError, match=r"lexicon\.txt is not found.*source\.lexicon"):
        read(folder)
    write(folder / "shared/lexicon.txt", LEXICON.encode("latin-1"))
    with pytest.raises(InputError, match="table of sources"):  # the file's name is only its decade
        read(folder)
    write(folder / "shared/sources.txt", "textID\t# words\tgenre\tyear\ttitle\n7\t4\tFIC\t1816\tA\n8\t1\tNF\t1819\tB\n")
    source = Path(shutil.make_archive(folder, "zip", folder)) if zipped else folder
    result = read(source)
    assert result["tagged"] == [["Cafés\tcafé\tnn2", HOLE], ["Cafés\tcafé\tnn2"]]
    assert (result.dates, result["dated_by"][0], result.lines) == (["1816", "1819"], "the metadata table", [5])
    assert result.dropped == {"token that is not in the lexicon": 1}
    assert read(source, where="genre=nf")["id"] == ["8"]


def test_coca_as_a_database_has_the_year_in_its_names(tmp_path):
    lexicon = write(tmp_path / "words.tsv", "1\tran\trun\tvvd\n")
    result = read(write(tmp_path / "db_acad_1994.txt", "3\t1\t1\n4\t2\t1\n"), lexicon=lexicon)
    assert (result["id"], result.dates, result.lemmas) == (["3", "4"], ["1994"] * 2, [["run"]] * 2)


_FIELD = st.text('ab"é ', max_size=3)
_TOKENS = st.lists(st.tuples(_FIELD.map("w{}".format), _FIELD, _FIELD) | st.just(("@", "@", "ii")), min_size=1)


@given(st.lists(_TOKENS, min_size=1, max_size=5), st.sampled_from(["", "1\t", "1\t2\t"]), st.integers(20, 200))
def test_wlp_agrees_with_a_plain_reading_at_any_block_size(tmp_path_factory, documents, before, size):
    rows = [row for n, tokens in enumerate(documents) for row in [(f"@@{n}", "", ""), *tokens]]
    content = "".join(before + "\t".join(row) + "\r\n" for row in rows).encode("latin-1")
    path = write(tmp_path_factory.mktemp("wlp") / "wlp_fic_1990.txt", content)
    result = read(path, split_bytes=size * 2, max_line_mb=(size + 20) / 2**20)
    assert result["tagged"] == [[HOLE if t[0] == "@" else "\t".join(t) for t in tokens] for tokens in documents]


VERTICAL = """<corpus>
<opus pubyear="1999" txtype="PUB" author='Nov&aacute;k'>
<doc id="a">
<s>
Státy\tstát-1_^(státní_útvar)\tNNIP1-----A----
<g/>
<\t<\tZ:-------------
</s>
</doc>
<doc id="empty">
</doc>
<doc id="b" source="LN 14.03.2001">
Praze\tPraha_;G\tNNFS6-----A----
broken
</doc>
</opus>
<opus txtype="NOV">
<doc id="c">
pět\tpět-1`5\tCn-S1----------
</doc>
</opus>
"""


@pytest.mark.parametrize("split_bytes", [10, 1 << 20])
def test_vertical_takes_attributes_from_enclosing_structures(tmp_path, split_bytes):
    path = write(tmp_path / "syn2006pub.vert", VERTICAL)
    result = read(path, "syn2006pub", split_bytes=split_bytes)
    assert (result.lemmas, result.dates, result["author"]) == ([["stát", "<"], ["Praha"]], ["1999"] * 2, ["Novák"] * 2)
    assert (result.lines, result.dropped) == ([18], {"no text": 1, "token without a tag": 1})
    assert read(path, date="source").dates == ["2001"]
    assert read(path, dated=False, where="txtype=nov").lemmas == [["pět"]]
    assert read(path, document="opus").lemmas == [["stát", "<", "Praha"]]
    with pytest.raises(InputError, match="Did you mean pubyear"):
        read(path, date="pubyaer")


def test_vertical_with_other_columns_and_tags(tmp_path):
    path = write(tmp_path / "1999.vrt", '<text id="a">\n1\tsubst\tdomy\tdom\n2\tsubst\tkoty\t<unknown>\n</text>\n')
    with pytest.raises(InputError, match=r"source\.tagset"):
        read(path, columns="_,tag,word,lemma")
    result = read(path, columns="_,tag,word,lemma", tagset=write(tmp_path / "own.toml", "content = ['subst']"))
    assert (result["tagged"], result["tagset"]) == ([["domy\tdom\tsubst", "koty\tkoty\tsubst"]], ["custom"])
    assert (result["id"], result.dates) == (["a"], ["1999"])


def test_the_estonian_reference_corpus(tmp_path):
    lines = [
        '<TIMEX value="1990-01-01" />',
        "Eesti Pank    Eesti Pank+0 //_H_ sg n, //",
        "ei    ei+0 //_V_ neg, //",
        "käituvad    käitu+vad //_V_ vad, //    käitu=v+d //_A_ pl n, //",
        "<ignoreeri>",
        "tabel    tabel+0 //_S_ sg n, //",
        "</ignoreeri>",
        "lõpuleviimist    lõpu+le_vii=mine+t //_S_ sg p, //",
        "+    + //_Z_ //",
    ]
    result = read(write(tmp_path / "aja_EPL_2007_05_15.t3", "\r\n".join(lines)), "erc", text={"unit": "day"})
    assert (result.lemmas, result.dates) == (
        [["Eesti Pank", "ei", "käituma", "", "lõpuleviimine", "+"]],
        ["2007-05-15"],
    )


def _sentence(*rows):
    return "".join("\t".join([*row.split(), *"_____"]) + "\n" for row in rows) + "\n"


def test_conllu(tmp_path):
    sentence = _sentence("1-2 zum _ _ _", "1 zu zu ADP APPR", "2 dem der DET ART", "2.1 x x X XY", "3 Haus _ NOUN NN")
    content = (
        f"# newdoc id = empty\n# newdoc id = a_1850-03-14\n{sentence}# newdoc id = b\n# meta::date = 1851\n{sentence}"
        f"# date = 1851\n{sentence}# date = 1852\n{sentence}# newdoc id = 1999\n{sentence}1\tbroken\n"
    )
    result = read(write(tmp_path / "a.conllu", content))
    assert (result["id"], result.dates) == (["a_1850-03-14", "b", "b"], ["1850", "1851", "1852"])
    assert result.lemmas == [["zu", "der", "Haus"] * n for n in (1, 2, 1)]
    assert (sorted(result.lines), result.dropped) == ([31, 38], {"no text": 1})
    assert read(tmp_path / "a.conllu", tagset="stts")["tagged"][0][0] == "zu\tzu\tAPPR"
    write(tmp_path / "a-meta.tsv", "Text_ID\tID\tDate\tSpeaker_ID\na\t1999\t1853-01-01\tann\n")
    result = read(tmp_path)
    assert (result.dates[-1], result["author"][-1]) == ("1853", "ann")


@pytest.mark.parametrize(
    ("columns", "rows", "tagged"),
    [
        ("ID FORM UPOS NE LEMMA", ["1-2 im _ _ _", "1 Bäume NOUN O Baum"], ["Bäume\tBaum\tNOUN"]),
        ("FORM XPOS", ["trees NNS", "# NN"], ["trees\ttrees\tNNS", "#\t#\tNN"]),
    ],
)
def test_conllu_plus_names_its_columns(tmp_path, columns, rows, tagged):
    lines = "\n".join(row.replace(" ", "\t") for row in rows)
    path = write(tmp_path / "a.conllup", f"# global.columns = {columns}\n# date = 1901\n{lines}\n\n")
    result = read(path)
    assert (result["tagged"], result.dates, result.rejects) == ([tagged], ["1901"], [])
    with pytest.raises(InputError, match="needs FORM, and UPOS"):
        read(write(path, "# global.columns = ID FORM\n1\ttrees\n"))


def tei(body, source="<bibl><date>1850</date></bibl>", id="a", profile="", stand_off=""):
    header = (
        f"<fileDesc><publicationStmt><date>2020</date></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>"
    )
    content = f"<teiHeader>{header}<profileDesc>{profile}</profileDesc></teiHeader>{stand_off}<text>{body}</text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{id}">{content}</TEI>'


def _events(*events):
    return "<standOff><listEvent>{}</listEvent></standOff>".format("".join(f"<event {one}/>" for one in events))


def _letter(sent):
    received = '<correspAction type="received"><date when="1700"/></correspAction>'
    return f'<correspDesc>{received}<correspAction type="sent"><date {sent}/></correspAction></correspDesc>'


WORKS = [
    ({"stand_off": _events('type="print" when="1803"', 'type="premiere" when="1801-09-11"')}, "1801-09-11"),
    ({"stand_off": _events('type="print" when="1803"', 'type="written" notBefore="1798" notAfter="1799"')}, "1798"),
    ({"stand_off": _events('type="print" when="1803"', 'type="written" from="1700" to="1799"')}, "1803"),
    ({"stand_off": _events('type="battle" when="1066"')}, "1850"),
    ({"source": '<bibl><date>1960</date></bibl><listEvent><event type="print" when="1811"/></listEvent>'}, "1811"),
    ({"source": '<bibl><date>1960</date><date type="premiere" when="1812"/></bibl>'}, "1812"),
    ({"source": '<msDesc><history><origin><origDate from="1400" to="1450"/></origin></history></msDesc>'}, "1425"),
    ({"source": "<bibl><title>Diary, <date>1660</date></title><date>3 May 1825</date></bibl>"}, "1825-05-03"),
    ({"profile": _letter('when-iso="1788-02-03T10:00"')}, "1788-02-03"),
    ({"profile": _letter('notBefore="1788-02-03" notAfter="1788-02-20"')}, "1788-02"),
    ({"profile": _letter('notAfter="1788"')}, "1788"),
    ({"profile": '<creation><date when-iso="1779/1781"/></creation>'}, "1779"),
    ({"profile": "<creation><date>c. 1820s</date></creation>"}, "1820"),
    ({"profile": "<creation>1740s-1760s</creation>"}, "1754"),
    ({"profile": "<creation>17th-18th century</creation>"}, "1699"),
    ({"profile": "<creation>17th century</creation>"}, "1649"),
    ({"source": '<bibl><date>1887</date></bibl><listPlace><place><date when="1209"/></place></listPlace>'}, "1887"),
    ({"profile": '<creation><date when="2009"/></creation>'}, "1850"),
    ({"profile": '<settingDesc><setting><date when="1599"/></setting></settingDesc>'}, "1850"),
    ({"body": '<body><opener><dateline><date when="1820-01"/></dateline></opener><p>x</p></body>'}, "1820-01"),
    ({"body": '<body><p>x</p><div><dateline><date when="1820-01-05"/></dateline></div></body>'}, "1850"),
    ({"source": "<bibl><author>A <date>1701</date></author></bibl>"}, "1777"),
]


@pytest.mark.parametrize(("parts", "expected"), WORKS)
def test_tei_is_dated_by_the_work_before_the_edition(tmp_path, parts, expected):
    path = write(tmp_path / "1777_work.xml", tei(**{"body": "<p>x</p>"} | parts))
    assert read(path)["date"] == [expected]
    assert read(path, date_pattern=r"(\d{4})_work")["date"] == ["1777"]


def test_an_ancient_play_is_not_dated_by_its_edition(tmp_path):
    result = read(write(tmp_path / "a.xml", tei("<p>x</p>", stand_off=_events('type="premiere" when="-0458"'))))
    assert not result.documents and "'-0458' can't be read" in result.rejects[0].reason
    result = read(write(tmp_path / "a.xml", tei("<p>x</p>", profile="<creation>5th century BC</creation>")))
    assert not result.documents and "BC' can't be read" in result.rejects[0].reason


PLAY = """<castList><castItem>Miller</castItem></castList><head>Act</head><sp><speaker>Miller</speaker>
        <p>Bring<stage>turns left</stage>the <app> <rdg wit="a"/> <rdg>sack</rdg> <rdg>bag</rdg> </app>s
        of <app><rdg>rye</rdg><lem>corn</lem></app>.</p></sp>"""


def test_tei_leaves_out_what_frames_the_text(tmp_path):
    sitting = '<note type="speaker">The Chair</note><u>Order<note>Bell</note>.</u>'
    assert read(write(tmp_path / "a.xml", tei(PLAY)))["text"] == ["Bring the sacks of corn."]
    assert read(write(tmp_path / "a.xml", tei(sitting)))["text"] == ["Order."]


def test_a_tei_document_past_the_limit_is_refused_but_not_a_large_corpus(tmp_path):
    small = tei("<p>" + "<hi rend='italic'>word</hi> " * 9000 + "</p>")
    assert len(read(write(tmp_path / "a.xml", f"<teiCorpus>{small * 5}</teiCorpus>"), max_document_mb=0.1)["id"]) == 5
    with pytest.raises(InputError, match=r"over 0\.1 MB"):
        read(write(tmp_path / "a.xml", tei("<p>" + "word " * 80_000 + "</p>")), max_document_mb=0.1)


def test_tei_gives_one_reading_of_the_running_text(tmp_path):
    body = """<head>Title</head><p>Das Wun-<lb/>
        <fw>17</fw><pb/>derhorn<note>A note.</note> iſt <choice> <sic>ald</sic> <corr>alt</corr> </choice><!-- c -->,
        <hi>s</hi>ehr<lb/>alt<del>e</del> und gr<lb break="no"/>
        oß<note type="editorial">Ours.</note> in Nord-<lb/>Amerika.</p>"""
    expected = "Das Wunderhorn ist alt, sehr alt und groß in Nord-Amerika.\nA note."
    assert read(write(tmp_path / "a.xml", tei(body)))["text"] == [expected]


def test_a_tei_corpus_with_the_dates_of_first_editions(tmp_path):
    source = """<bibl type="printSource"><author>A <date>1801</date></author><date>1920</date></bibl>
        <bibl type="firstEdition"><date>[ca. 1897]</date></bibl>"""
    words = '<w lemma="Haus" msd="UPosTag=NOUN|Case=Nom">Häu<lb break="no"/>ser</w><gap/><pc pos="PUNCT">.</pc>'
    works = [tei(words, source), tei("<w>two</w><w>words</w>", id="b"), tei("x", "<p/>", "c")]
    result = read(write(tmp_path / "a.xml", "<teiCorpus>{}</teiCorpus>".format("\n".join(works))))
    assert (result["id"], result.dates, result.lines) == (["a", "b"], ["1897", "1850"], [4])
    assert result["tagged"] == [["Häuser\tHaus\tNOUN", HOLE, ".\t.\tPUNCT"], None]
    assert result["text"] == [None, "two words"]


def test_xml_entities_are_never_fetched_or_expanded_without_bound(tmp_path):
    def with_entities(declared):
        return read(write(tmp_path / "a.xml", f"<!DOCTYPE TEI [{declared}]>{tei('<p>&e9;</p>')}"))

    assert with_entities('<!ENTITY e9 "caf&#233;">')["text"] == ["café"]
    with pytest.raises(InputError, match="XML can't be read"):
        with_entities(f'<!ENTITY e9 SYSTEM "{write(tmp_path / "other", "private").as_uri()}">')
    with pytest.raises(InputError, match="XML can't be read"):
        with_entities('<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)))
