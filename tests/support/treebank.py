"""A small treebank whose verbs behave in known ways, and a short notation for writing one."""

import random

PEOPLE = ["teacher", "girl", "farmer", "cook", "sailor", "doctor"]
THINGS = ["window", "door", "box", "bottle", "rope", "cup"]
FOODS = ["bread", "soup", "rice"]
TAGS = {"case": "ADP", "mark": "PART", "root": "VERB", "compound:prt": "ADP", "advmod": "ADV"}


def conllu(sentences):
    """Plain CoNLL-U from lines of word/head/relation, with /UPOS and /features where needed."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            word, head, relation, *rest = token.split("/")
            tag, features = [*rest, *[TAGS.get(relation, "NOUN"), "_"][len(rest) :]]
            lines.append(
                f"{number}\t{word}\t{word}\t{tag}\t_\t{features}\t{head}\t{relation}\t_\t_"
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def sentences(spell=str):
    """`spell` turns the words into those of a language that has no vectors."""
    rng = random.Random(0)
    patterns = [
        *(f"PERSON/2/nsubj {verb}/0/root THING/2/obj" for verb in ["see", "take", "find", "buy"]),
        *(f"PERSON/2/nsubj {verb}/0/root THING/2/obj" for verb in ["break", "open"]),
        *(f"THING/2/nsubj {verb}/0/root" for verb in ["break", "open", "fall"]),
        "PERSON/2/nsubj eat/0/root FOOD/2/obj",
        "PERSON/2/nsubj eat/0/root",
        "PERSON/2/nsubj cut/0/root FOOD/2/obj with/5/case knife/2/obl",
        "PERSON/2/nsubj wash/0/root THING/2/obj with/5/case care/2/obl",
        "PERSON/2/nsubj give/0/root up/2/compound:prt",
    ]
    for verb in ("give", "send"):
        patterns.append(f"PERSON/2/nsubj {verb}/0/root PERSON/2/iobj THING/2/obj")
        patterns.append(f"PERSON/2/nsubj {verb}/0/root THING/2/obj to/5/case PERSON/2/obl")
    kinds = {"PERSON": PEOPLE, "THING": THINGS, "FOOD": FOODS}
    for pattern in patterns * 12:
        tokens = (token.split("/", 1) for token in pattern.split())
        yield " ".join(f"{spell(rng.choice(kinds.get(w, [w])))}/{rest}" for w, rest in tokens)
