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


def _tei(body, source="<bibl><date>1850</date></bibl>", id="a"):
    header = (
        f"<fileDesc><publicationStmt><date>2020</date></publicationStmt><sourceDesc>{source}</sourceDesc></fileDesc>"
    )
    content = f"<teiHeader>{header}</teiHeader><text>{body}</text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{id}">{content}</TEI>'


def test_tei_gives_one_reading_of_the_running_text(tmp_path):
    body = """<head>Title</head><p>Das Wun-<lb/>
        <fw>17</fw><pb/>derhorn<note>A note.</note> iſt <choice> <sic>ald</sic> <corr>alt</corr> </choice><!-- c -->,
        <hi>s</hi>ehr<lb/>alt<del>e</del> und gr<lb break="no"/>
        oß<note type="editorial">Ours.</note> in Nord-<lb/>Amerika.</p>"""
    expected = "Title\nDas Wunderhorn ist alt, sehr alt und groß in Nord-Amerika.\nA note."
    assert read(write(tmp_path / "a.xml", _tei(body)))["text"] == [expected]


def test_a_tei_corpus_with_the_dates_of_first_editions(tmp_path):
    source = """<bibl type="printSource"><author>A <date>1801</date></author><date>1920</date></bibl>
        <bibl type="firstEdition"><date>[ca. 1897]</date></bibl>"""
    words = '<w lemma="Haus" msd="UPosTag=NOUN|Case=Nom">Häu<lb break="no"/>ser</w><gap/><pc pos="PUNCT">.</pc>'
    works = [_tei(words, source), _tei("<w>two</w><w>words</w>", id="b"), _tei("x", "<p/>", "c")]
    result = read(write(tmp_path / "a.xml", "<teiCorpus>{}</teiCorpus>".format("\n".join(works))))
    assert (result["id"], result.dates, result.lines) == (["a", "b"], ["1897", "1850"], [4])
    assert result["tagged"] == [["Häuser\tHaus\tNOUN", HOLE, ".\t.\tPUNCT"], None]
    assert result["text"] == [None, "two words"]


def test_xml_entities_are_never_fetched_or_expanded_without_bound(tmp_path):
    def with_entities(declared):
        return read(write(tmp_path / "a.xml", f"<!DOCTYPE TEI [{declared}]>{_tei('<p>&e9;</p>')}"))

    assert with_entities('<!ENTITY e9 "caf&#233;">')["text"] == ["café"]
    with pytest.raises(InputError, match="XML can't be read"):
        with_entities(f'<!ENTITY e9 SYSTEM "{write(tmp_path / "other", "private").as_uri()}">')
    with pytest.raises(InputError, match="XML can't be read"):
        with_entities('<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)))
