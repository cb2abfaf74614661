"""What a tagger learns from: sentences in parts, and the inventory of their frames."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.frames import FrameSentence
from srllib.corpus.sentence_list import SentenceList


@dataclass
class Inventory:
    """Frames, their roles and their lexical units, in plain JSON types.

    `roles[frame][role]` is [coreness, semantic type], and `units[frame]` lists lexical units.
    `relations` holds [relation, parent frame, parent role, frame, role].
    """

    roles: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    units: dict[str, list[str]] = field(default_factory=dict)
    relations: list[list[str]] = field(default_factory=list)

    def covering(self, sentences: Iterable[FrameSentence]) -> "Inventory":
        """A copy that also has every frame, role and unit of `sentences`."""
        roles = {frame: dict(known) for frame, known in self.roles.items()}
        units = {frame: dict.fromkeys(known) for frame, known in self.units.items()}
        for sentence in sentences:
            for frame in sentence.frames or []:
                known = roles.setdefault(f"{frame.name}", {})
                for element in frame.elements or []:
                    known.setdefault(f"{element.role}", ["Core", ""])
                if frame.lu:
                    units.setdefault(f"{frame.name}", {})[frame.lu] = None
        return Inventory(roles, {frame: list(lus) for frame, lus in units.items()}, self.relations)

    def only(self, frames: Iterable[str]) -> "Inventory":
        """The part that concerns `frames`."""
        roles = {frame: self.roles[frame] for frame in frames}
        return Inventory(roles, {f: self.units.get(f, []) for f in roles}, self.relations)

    def is_core(self, frame: str | None, role: str | None) -> bool:
        return self.roles.get(f"{frame}", {}).get(f"{role}", [""])[0] == "Core"


@dataclass(repr=False, eq=False)
class Split:
    """Sentences to train, tune and test on. `exemplars` is extra training data for `fulltext`.

    Each part is built when it is first used.
    """

    name: str
    inventory: Inventory
    build: Callable[[str], list[FrameSentence]]

    @cached_property
    def train(self) -> SentenceList:
        return SentenceList(self.build("train"))

    @cached_property
    def dev(self) -> SentenceList:
        return SentenceList(self.build("dev"))

    @cached_property
    def test(self) -> SentenceList:
        return SentenceList(self.build("test"))

    @cached_property
    def exemplars(self) -> SentenceList:
        return SentenceList(self.build("exemplars"))

    def __repr__(self) -> str:
        return f"<Split {self.name}: {len(self.train):,} training sentences>"


def check_names(sentence: FrameSentence, inventory: Inventory) -> None:
    """Refuse a frame or role that is not in the inventory."""
    for frame in sentence.frames or []:
        roles = {element.role for element in frame.elements or []}
        if frame.name is None:
            known = {role for own in inventory.roles.values() for role in own} if roles else set()
        else:
            check_choice("frame", frame.name, inventory.roles)
            known = set(inventory.roles[frame.name])
        for role in sorted(filter(None, roles)):
            check_choice(f"role of {frame.name or 'any frame'}", role, sorted(known))
        if roles and not known:
            advice = "Leave its elements out, or train on some."
            raise SrllibError(
                "the model knows no role of this frame", value=frame.name, advice=advice
            )
