"""Which of the shared model's answers can't be trusted on a corpus, and why."""

from collections.abc import Iterator

from srlextras.arguments.languages import ENGLISH, language_of, words_of
from srllib.corpus.corpus import Corpus

ADVERBIALS = "time, place, manner, cause, purpose, source and the other adverbial roles"


def cautions(
    corpus: Corpus, fitted: str, has_vectors: bool, has_classes: bool, transfer: bool
) -> Iterator[str]:
    """`fitted` is the language whose words the model's rules hold.

    `has_classes` says whether it has the feature that makes it read the default vectors.
    """
    name, language = corpus.name, language_of(corpus.tokens)
    if transfer:
        yield (
            f"English PropBank's labels supervise the roles of {name}, through a multilingual "
            "encoder. How well they carry over differs by language: check a finding's sentences."
        )
    if not language:
        lost = "the dative alternation" if transfer else f"{ADVERBIALS}, nor the dative alternation"
        yield (
            f"No word list knows the language of {name}, so don't trust {lost}. Negation and "
            "modals are found only where the treebank marks them."
        )
    elif language != fitted:
        yield (
            f"{name} seems to be in {language}, but the model's rules have no {language} words, "
            f"so don't trust {ADVERBIALS}. Fit it on this corpus."
        )
    elif language != ENGLISH:
        doubt = "" if transfer else f", so don't trust {ADVERBIALS}"
        dative = "" if words_of(language, "recipient") else " No dative alternation is looked for."
        yield f"{name} seems to be in {language}, whose word lists are short{doubt}.{dative}"
    if not transfer and not (has_vectors and language == fitted):
        model = "The model" if has_classes else "Without the feature class, the model"
        yield (
            f"{model} has no word vectors for {name}, so it misses most patient subjects: don't "
            "trust agent for a subject with no object, nor the causative and object drop "
            "alternations. Use --vectors or --transfer."
        )
    if corpus.predicates["lemma"].str.contains(r".\+.").mean() > 0.5:
        yield f"The lemmas of {name} hold their endings, so each form is a verb of its own."
