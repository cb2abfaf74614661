"""A file of FrameNet's full-text XML, or of one lexical unit's, without the rest of a release."""

from functools import partial
from typing import Any

from lxml import etree

from srllib.core.errors import SrllibError
from srllib.corpus.framenet.formats import Builders, Lines
from srllib.corpus.framenet.frames import FrameSentence, sentence_from_sets
from srllib.corpus.framenet.xml_tables import annotation_sets, parse_xml


def read(lines: Lines) -> Builders:
    try:
        root = parse_xml("\n".join(line for _, line in lines).encode(), "utf-8")
        if (kind := etree.QName(root).localname) not in ("fullTextAnnotation", "lexUnit"):
            raise ValueError(f"its root element is {kind}")
    except (etree.XMLSyntaxError, ValueError) as error:
        problem = f"this is not FrameNet's full-text XML ({error})"
        advice = "Give a whole file like those in a release's fulltext/."
        raise SrllibError(problem, line=getattr(error, "lineno", None), advice=advice) from None
    return ((node.sourceline, partial(_sentence, node, root)) for node in root.iter("{*}sentence"))


def _sentence(node: Any, root: Any) -> FrameSentence:
    try:
        sets = [found for found in annotation_sets(node, root) if found[0]]
    except ValueError as error:
        advice = "Give each label whole numbers as its start and end."
        raise SrllibError(f"a broken label ({error})", advice=advice) from None
    return sentence_from_sets(node.findtext("{*}text") or "", node.get("ID"), sets)
