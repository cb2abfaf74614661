"""The full tagger's templates, and the places whose vectors it reads. See `atoms` for the names.

A saved model holds hashes of these, so a change here needs a new format version.
"""

from srlextras.full.atoms import Template


def _table(text: str) -> list[Template]:
    return [tuple(cell.split()) for cell in text.replace("\n", ",").split(",") if cell.strip()]


# Is this span an element at all?
PRUNING = _table("""
    side, side distance, side length, side shape, side shape steps, side target.class length
    path side, path shape, path side target.class, path target.lemma, path target.valence
    short_path side shape, tag_path side, word_path side, path common.lemma
    head.relation shape side, head.tag side target.class, head.lemma side
    left_out.relation side head.class, right_out.relation side head.class
    left_in.relation right_in.relation head.class, right_in.relation steps, marks steps side
    first.tag first.previous.tag side, last.tag last.next.tag side, first.tag last.tag side
    first.word side distance, last.next.word side, first.previous.word side
    target.lemma side distance, target.lemma first.word side, target.word side
    side distance head.class target.class, side target.relation target.tag shape distance
""")

# Which role has it? Each is joined with the role, its name, its coreness and its ancestors.
ROLES = PRUNING + _table("""
    likelihood, likelihood side
    path target.voice, short_path target.voice side, word_path target.lemma, word_path target.voice
    path side target.lemma target.voice, path target.valence target.lemma
    path target.prepositions, path target.relation, path common.valence, path below.lemma
    path head.content.lemma, path head.tag, path first.word, path common.lemma target.lemma
    side target.voice target.class, head.relation side target.voice, side target.lemma
    head.content.lemma, head.content.lemma side, head.content.lemma target.lemma
    head.content.tag head.relation, head.content.suffix, head.lemma head.content.lemma
    head.lemma head.content.class, head.lemma head.content.determiner.word
    head.content.modifier.lemma, head.marker.lemma head.tag side, head.valence head.class side
    first.word, first.word first.next.word, first.tag first.next.tag, first.word target.class
    last.word, last.tag, first.previous.word first.word, last.word last.next.word
    right_in.lemma right_in.relation, right_out.lemma right_out.relation
    right_in.lemma head.content.lemma, right_out.lemma head.content.lemma
    right_out.lemma target.lemma, head.parent.lemma head.relation
    side target.previous.tag target.next.tag, side target.parent.lemma target.relation
""")
# A role's own weights read the first few of these, and more widely shared weights read more.
ROLE_SLOTS = ["head.content", "first", "target", "head", "last", "first.previous", "last.next"]

# Is this word a target, and of which frame?
TARGETS = _table("""
    unit, unit target.word, unit target.tag, unit target.relation, unit target.valence
    target.tag, target.relation target.tag, target.valence target.class, target.voice, target.suffix
    unit target.voice, unit target.prepositions, unit target.particle.lemma
    unit target.parent.lemma, unit target.parent.class target.relation
    unit target.object.lemma, unit target.object.tag, unit target.subject.lemma
    unit target.modifier.lemma, unit target.determiner.word, unit target.marker.lemma
    unit target.previous.word, unit target.next.word, unit target.previous.tag
    unit target.next.tag, unit target.previous.tag target.next.tag
    target.parent.lemma target.relation, target.object.lemma, target.subject.lemma
    target.preposition.lemma, target.preposition.content.lemma, target.modifier.lemma
    target.previous.lemma, target.next.lemma, target.next.next.lemma
    target.previous.previous.lemma, classes target.class, pieces, frame target.class
    pieces last.relation, pieces target.particle.tag, pieces classes
""")
TARGET_SLOTS = ["target", "target.object", "target.parent", "target.preposition.content"]
