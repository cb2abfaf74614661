"""What a tagger knows of its frames, apart from annotated sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from srllib.corpus.framenet.frames import FrameSentence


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
