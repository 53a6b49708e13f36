import html
import re

import pytest

from nerblend.errors import InputError
from nerblend.sources.pubmed_xml import Article, parse_reply

REPLY = """<?xml version="1.0" ?>
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">1</PMID><Article>
  <ArticleTitle><i>wg</i> and Ca<sup>2+</sup> &amp;
     &#x3b1;.</ArticleTitle>
  <Abstract><AbstractText Label="AIM">One.</AbstractText><AbstractText/>
    <AbstractText Label="RESULT">Two <b>bold</b>.</AbstractText>
    <CopyrightInformation>(c)</CopyrightInformation></Abstract></Article>
  <OtherAbstract><AbstractText>Un.</AbstractText></OtherAbstract>
  <CommentsCorrectionsList><CommentsCorrections><PMID>9</PMID></CommentsCorrections>
  </CommentsCorrectionsList></MedlineCitation><PubmedData/></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>2</PMID><Article><ArticleTitle>Bare.</ArticleTitle></Article>
  <OtherAbstract><AbstractText>Deux.</AbstractText></OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Book</BookTitle></Book>
  <ArticleTitle>Chapter</ArticleTitle><Abstract><AbstractText>Three.</AbstractText></Abstract>
  </BookDocument></PubmedBookArticle>
<PubmedBookArticle><BookDocument><PMID>4</PMID><Book><BookTitle>Book</BookTitle></Book>
  </BookDocument></PubmedBookArticle>
<DeleteCitation><PMID>5</PMID></DeleteCitation>
</PubmedArticleSet>"""


def test_every_kind_of_record():
    assert parse_reply(REPLY.encode()) == [
        Article("1", "wg and Ca2+ & α.", "One. Two bold."),
        Article("2", "Bare.", ""),
        Article("3", "Chapter", "Three."),
        Article("4", "Book", ""),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        REPLY[:-30],
        "",
        '{"error": "busy"}',
        "<html><body>Busy</body></html>",
        '<!DOCTYPE x [<!ENTITY a "b">]><PubmedArticleSet>&a;</PubmedArticleSet>',
    ],
)
def test_other_replies_are_refused(reply):
    with pytest.raises(InputError, match="not PubMed's XML"):
        parse_reply(reply.encode())


def test_saved_replies_read_as_regular_expressions_read_them(mirror):
    def text(tag, record):
        parts = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", record, re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", " ".join(parts))).split())

    paths = sorted(mirror.glob("pubmed/efetch-replies/*.xml"))
    if not paths:
        pytest.skip("this mirror has no saved replies")
    for path in paths:
        expected = [
            Article(
                text("PMID", one).split()[0], text("ArticleTitle", one), text("AbstractText", one)
            )
            for one in path.read_text(encoding="utf-8").split("<PubmedArticle>")[1:]
        ]
        assert parse_reply(path.read_bytes()) == expected != []
