"""Telling schemes of dependency relations apart, and converting spaCy's own to UD."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from srlextras.formats.passives import mark_passive
from srllib.corpus.sentences import ROOT, Sentence

UD, PENN, CLEAR, TIGER, UNKNOWN = "ud", "penn", "clear", "tiger", "unknown"
# A scheme must know this share of a file's relations.
LEAST_COVERAGE = 0.9


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


# ClearNLP's labels, which spaCy's English pipelines use, and the Stanford labels before them.
_FROM_CLEAR = _pairs("""
    ROOT=root dobj=obj dative=iobj nsubjpass=nsubj:pass csubjpass=csubj:pass auxpass=aux:pass
    prep=obl agent=obl:agent pobj=pobj pcomp=pcomp npadvmod=obl:npmod tmod=obl:tmod neg=advmod
    attr=xcomp acomp=xcomp oprd=xcomp relcl=acl:relcl rcmod=acl:relcl partmod=acl infmod=acl
    vmod=acl poss=nmod:poss possessive=case prt=compound:prt nn=compound num=nummod meta=dep
    intj=discourse predet=det:predet preconj=cc:preconj quantmod=advmod
""")
# TIGER's, which spaCy's German pipelines use.
_FROM_TIGER = _pairs("""
    root=root sb=nsubj sbp=obl:agent oa=obj oa2=obj og=obj da=iobj op=obl cvc=obl mo=obl cc=obl
    oc=xcomp pd=xcomp sp=xcomp rs=ccomp rc=acl:relcl re=acl ng=neg cp=mark pm=mark cm=case ac=case
    svp=compound:prt ep=expl ph=expl nk=nmod mnr=nmod pg=nmod ag=nmod ams=nmod pnc=flat nmc=flat
    uc=flat avc=fixed adc=compound app=appos ju=cc cd=cc cj=conj par=parataxis vo=vocative
    dm=discourse punct=punct punc=punct dep=dep
""")
_UD_RELATIONS = """
    acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp ROOT
    auxpass csubjpass dobj foreign mwe name neg nsubjpass remnant
"""
_PENN_RELATIONS = """
    ADV AMOD APPO BNF CONJ COORD DEP DIR DTV EXT EXTR GAP HMOD HYPH IM LGS LOC MNR NAME NMOD OBJ
    OPRD P PMOD POSTHON PRD PRN PRP PRT PUT ROOT SBJ SUB SUFFIX TITLE TMP VC VOC
"""
_RELATIONS = {
    UD: set(_UD_RELATIONS.split()),
    CLEAR: {*_UD_RELATIONS.split(), *_FROM_CLEAR} - {"obj", "obl", "flat", "fixed"},
    PENN: set(_PENN_RELATIONS.split()),
    TIGER: {*_FROM_TIGER, *map(str.upper, _FROM_TIGER)},
}


def scheme_of(sentences: Iterable[Sentence], likely: str = UD) -> str:
    """The scheme that knows the most of these sentences' relations; in a tie, the `likely` one."""
    counts = Counter(relation for sentence in sentences for relation in sentence.relations)
    known = {
        scheme: sum(n for name, n in counts.items() if re.split("[:-]", name)[0] in relations)
        for scheme, relations in _RELATIONS.items()
    }
    best = max([likely, *known], key=known.__getitem__)
    return best if known[best] >= LEAST_COVERAGE * counts.total() else UNKNOWN


def to_ud(sentence: Sentence, scheme: str, staying: Collection[int] = ()) -> dict[int, int]:
    """Convert a CLEAR or TIGER tree in place, and say which word took each demoted head's place.

    UD hangs a preposition, an auxiliary or a copula under its content word. Those in `staying`
    keep their place.
    """
    tree = _Tree(sentence, staying)
    (_from_clear if scheme == CLEAR else _from_tiger)(tree)
    return tree.replaced_by


def raise_light_verbs(sentence: Sentence) -> None:
    """Some treebanks, such as Turkish ones, hang a light verb under its noun. Swap the two."""
    for verb, relation in enumerate(list(sentence.relations)):
        noun, tags = sentence.heads[verb], sentence.universal_tags
        if relation == "compound:lvc" and noun != ROOT and tags[verb] == "VERB" != tags[noun]:
            _Tree(sentence, ()).demote(noun, verb, relation)


class _Tree:
    """A sentence whose heads are being changed."""

    def __init__(self, sentence: Sentence, staying: Collection[int]) -> None:
        self.sentence, self.staying = sentence, staying
        self.heads, self.relations, self.tags = sentence.heads, sentence.relations, sentence.tags
        self.replaced_by: dict[int, int] = {}
        self.children: dict[int, list[int]] = {token: [] for token in range(-1, len(self.heads))}
        for token, head in enumerate(self.heads):
            self.children[head].append(token)

    def top_down(self) -> list[int]:
        order = list(self.children[ROOT])
        for token in order:
            order += self.children[token]
        return order

    def below(self, token: int, *relations: str) -> list[int]:
        return sorted(c for c in self.children[token] if self.relations[c] in relations)

    def is_verb(self, token: int) -> bool:
        return token != ROOT and self.tags[token].startswith(("V", "MD"))

    def is_nominal(self, token: int) -> bool:
        return token != ROOT and self.tags[token].startswith(("N", "P", "CD", "DT", "WP", "$"))

    def attach(self, token: int, head: int, relation: str) -> None:
        self.children[self.heads[token]].remove(token)
        self.children[head].append(token)
        self.heads[token], self.relations[token] = head, relation

    def demote(self, head: int, content: int, relation: str) -> None:
        """Put a dependent in its head's place, with that head and its other dependents below."""
        if head in self.staying:
            return
        self.attach(content, self.heads[head], self.relations[head])
        for child in list(self.children[head]):
            self.attach(child, content, self.relations[child])
        self.attach(head, content, relation)
        self.replaced_by[head] = content


def _from_clear(tree: _Tree) -> None:
    relations, tags = tree.relations, tree.tags
    for token in reversed(tree.top_down()):
        if relations[token] == "aux" and tags[token] == "TO":
            relations[token] = "mark"
        elif relations[token] == "dative" and tree.below(token, "pobj"):
            relations[token] = "prep"
        # "out of the house" has one prepositional phrase inside another.
        inner = tree.below(token, "prep") if relations[token] == "prep" else []
        if complements := tree.below(token, "pobj") or tree.below(token, "pcomp") or inner:
            content = complements[-1]
            is_clause = relations[content] == "pcomp" and tree.is_verb(content)
            if relations[token] == "prep" and tree.is_nominal(tree.heads[token]):
                relations[token] = "acl" if is_clause else "nmod"
            elif is_clause and relations[token] in ("prep", "agent"):
                relations[token] = "advcl"
            for part in tree.below(token, "pcomp") if relations[content] == "pobj" else []:
                relations[part] = "case"  # the "of" of "because of"
            tree.demote(token, content, "mark" if is_clause else "case")
        elif tree.sentence.lemma(token) == "be" and (found := tree.below(token, "acomp", "attr")):
            if tree.below(token, "expl"):
                relations[found[-1]] = "nsubj"
            else:
                tree.demote(token, found[-1], "cop")
    for token in tree.top_down():
        if relations[token] == "ccomp" and tree.heads[token] != ROOT:
            (_detach_run_on if token < tree.heads[token] else _raise_subject)(tree, token)
        if tags[token] == "VBN" and _is_passive_participle(tree, token):
            mark_passive(tree.sentence, token)
        for conjunction in tree.below(token, "cc"):
            if later := [c for c in tree.below(token, "conj") if c > conjunction]:
                tree.attach(conjunction, later[0], "cc")
    relations[:] = [_FROM_CLEAR.get(relation, relation) for relation in relations]


def _detach_run_on(tree: _Tree, clause: int) -> None:
    """spaCy makes "it rained" a complement in "it rained, he took a bus", as in "..., he said"."""
    verb = tree.heads[clause]
    complements = tree.below(verb, "dobj", "xcomp", "ccomp", "acomp", "attr", "cop")
    if complements[-1] != clause or not tree.below(verb, "nsubj"):
        tree.relations[clause] = "parataxis"


def _raise_subject(tree: _Tree, clause: int) -> None:
    """In "let me go" and "I want him to go", UD has an object and an open complement."""
    if tree.tags[clause] in ("VBD", "VBP", "VBZ", "MD"):
        return
    helpers = tree.below(clause, "aux", "auxpass", "cop", "mark")
    subjects, verb = tree.below(clause, "nsubj", "nsubjpass"), tree.heads[clause]
    is_open = all(tree.tags[helper] in ("TO", "VB") for helper in helpers)
    if is_open and subjects and verb < subjects[0] < clause and not tree.below(verb, "dobj"):
        tree.attach(subjects[0], verb, "dobj")
        tree.relations[clause] = "xcomp"


def _is_passive_participle(tree: _Tree, verb: int) -> bool:
    """As in "a vase broken by him" and "it was bought and sold", but not "he has sold it"."""
    if tree.below(verb, "auxpass", "agent"):
        return True
    if tree.below(verb, "aux", "nsubj", "dobj"):
        return False
    if tree.relations[verb] == "conj":
        return "Voice=Pass" in tree.sentence.features[tree.heads[verb]]
    return tree.relations[verb] != "ROOT"


def _from_tiger(tree: _Tree) -> None:
    relations, tags = tree.relations, tree.tags
    relations[:] = [relation.lower() for relation in relations]
    converted: dict[int, str] = {}

    def demote(head: int, content: int, relation: str) -> None:
        tree.demote(head, content, "converted")
        converted[head] = relation

    for token in reversed(tree.top_down()):
        lemma = tree.sentence.lemma(token)
        verbs = [c for c in tree.below(token, "oc") if tree.is_verb(c) and not tree.below(c, "sb")]
        if tags[token].startswith("AP") and (kernel := tree.below(token, "nk")):
            demote(token, max(kernel, key=lambda c: (tags[c].startswith("N"), c)), "case")
        elif tags[token].startswith(("VA", "VM")) and verbs:
            is_passive = lemma == "werden" and tags[verbs[0]] == "VVPP"
            demote(token, verbs[0], "aux:pass" if is_passive else "aux")
        elif lemma == "sein" and (complements := tree.below(token, "pd")):
            demote(token, complements[0], "cop")
        elif lemma == "haben" and tree.sentence.universal_tags[token] == "AUX":
            tree.sentence.universal_tags[token] = "VERB"  # it helps no verb
        elif relations[token] == "cd" and (conjuncts := tree.below(token, "cj")):
            relations[token] = "cj"
            demote(token, conjuncts[0], "cc")
    relations[:] = [converted.get(t) or _tiger_relation(tree, t) for t in range(len(relations))]


def _tiger_relation(tree: _Tree, token: int) -> str:
    relation, tag = tree.relations[token], tree.tags[token]
    if relation == "oc" and tree.is_nominal(tree.heads[token]):
        return "acl"
    if relation == "oc" and tree.below(token, "sb", "cp"):
        return "ccomp"
    if relation in ("sb", "mo") and (tree.is_verb(token) or tree.below(token, "sb")):
        return "csubj" if relation == "sb" else "advcl"
    if relation == "mo" and tag.startswith(("AD", "PTK", "PROAV", "PAV", "PWAV")):
        return "advmod"
    if relation == "nk" and not tag.startswith("N"):
        return "amod" if tag.startswith("ADJ") else "nummod" if tag == "CARD" else "det"
    return _FROM_TIGER.get(relation, "dep")
