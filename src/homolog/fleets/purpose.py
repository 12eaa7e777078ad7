"""What agents, skills and commands say that they do: which say the same, and what to call it.

Prompts are grouped by their descriptions and first headings. Names only help to choose a group's label.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from homolog.fleets.linkage import Vector, clusters
from homolog.model.items import Prompt
from homolog.text.terms import stem, words

SAME = 0.8  # Two statements with this cosine say the same thing.
RELATED = 0.3  # The statements of one capability have this mean cosine.

_OPENING = (
    8  # A description starts with its purpose: the word at this place counts half as much as the first.
)
_LONGEST = 48  # Words.
_PHRASE = 3
_LABELLED_FROM = 48  # A larger group is labelled from a sample.
_EXAMPLES = re.compile(r"(?i)<example>|\bexamples?:|\btrigger(?:s|ed)? (?:with|on|by|phrases?)\b")
# What any prompt might say of itself, whatever it does.
_BOILERPLATE = """
    skill command slash expert specialist specializing master proactively comprehensive advanced modern elite
    senior need want ask asks mention user says help assist provide enable allows including include like
    across via based best practices empowers assistant phrases trigger invoke claude overview purpose
    end between instructions usage prerequisites role focus areas
"""
_FILLER = frozenset(map(stem, _BOILERPLATE.split()))
_UNFILLED = re.compile(r"\$\(|\$?\{|\W*(?:TODO|TBD)\W*$|\w*PLACEHOLDER")  # What a template left behind.
_PREAMBLE = re.compile(r"(?i)\b(?:this|the) (?:sub)?agent\b|\bagent$")


class Statement(NamedTuple):
    description: str
    heading: str

    @classmethod
    def of(cls, prompt: Prompt) -> "Statement":
        description, heading = (
            "" if _UNFILLED.match(text) else text for text in (prompt.description, "".join(prompt.titles[:1]))
        )
        # A heading such as "/git:commit" or "code-reviewer" only repeats the name.
        return cls(description, heading if " " in heading or not description else "")

    def parts(self) -> Iterator[str]:
        yield _PREAMBLE.sub(",", _EXAMPLES.split(self.description, maxsplit=1)[0] or self.description)
        yield _PREAMBLE.sub(",", self.heading)

    def terms(self) -> set[str]:
        return {stem(word) for part in self.parts() for word in words(part)}


class Purpose(NamedTuple):
    label: str  # Empty if its statements have no words.
    terms: list[str]  # The words that they have most in common.
    groups: list[list[int]]  # Statements by index, in groups that say the same. The most typical is first.


def telling_words(text: str) -> list[str]:
    return [word for word in words(text) if stem(word) not in _FILLER]


def alike(statements: Sequence[Statement], floor: float) -> list[list[int]]:
    """Group statements, by index, so that each group's mean cosine is `floor` or more."""
    return clusters(weighed(statements), floor)


def purposes(statements: Sequence[Statement], names: Sequence[Collection[str]]) -> list[Purpose]:
    """Group distinct statements, given the names of the prompts that make each.

    Statements that say the same count once, so the many copies of a kit outvote nothing.
    """
    vectors = weighed(statements)
    same = clusters(vectors, SAME)
    merged = [vectors[g[0]] if len(g) == 1 else _unit(_total(vectors[row] for row in g)) for g in same]
    found = []
    for members in clusters(merged, RELATED):
        centre = _unit(_total(merged[member] for member in members))
        members.sort(key=lambda member: -round(_dot(merged[member], centre), 6))
        # Two of each group, because near copies differ in just the word that the label should not have.
        sample = [
            row for member in members[:: -(-len(members) // _LABELLED_FROM)] for row in same[member][:2]
        ]
        label, terms = _describe([statements[row] for row in sample], [names[row] for row in sample], centre)
        found.append(Purpose(label, terms, [same[member] for member in members]))
    return found


def weighed(statements: Sequence[Statement]) -> list[Vector]:
    """Weigh each statement's terms by their rarity and by how early they come."""
    counted: list[dict[str, float]] = []
    for statement in statements:
        weights: dict[str, float] = {}
        for part, share in zip(statement.parts(), (1, 0.5), strict=True):
            terms = map(stem, telling_words(part)[:_LONGEST])
            for place, term in enumerate(terms):
                weights[term] = weights.get(term, 0) + share * _OPENING / (_OPENING + place)
        counted.append(weights)
    spread = Counter(term for weights in counted for term in weights)
    rarity = {term: 1 + math.log((1 + len(counted)) / (1 + times)) for term, times in spread.items()}
    return [_unit({t: math.sqrt(w) * rarity[t] for t, w in weights.items()}) for weights in counted]


def _describe(
    statements: list[Statement], names: list[Collection[str]], centre: Vector
) -> tuple[str, list[str]]:
    """Choose a phrase that is near the centre, that many of the statements use, and that their names echo."""
    echoes = Counter(term for group in names for term in set(map(stem, words(" ".join(group)))))
    worth = {term: weight * (1 + 2 * echoes[term] / len(names)) for term, weight in centre.items()}
    support: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    for statement in statements:
        phrases = list(_phrases(statement))
        support.update(dict.fromkeys((key for key, _ in phrases), 1))
        for key, spelling in phrases:
            spellings.setdefault(key, Counter())[spelling] += 1

    def merit(key: tuple[str, ...]) -> float:
        # One word is judged as if it were two, since two usually say more.
        return sum(worth.get(term, 0) for term in key) / math.sqrt(max(len(key), 2)) * math.cbrt(support[key])

    ranked = sorted(support, key=lambda key: -round(merit(key), 6))
    spelt = {key: spellings[key].most_common(1)[0][0] for key in ranked[:40]}
    if not spelt:
        return "", []
    best, label = ranked[0], spelt[ranked[0]]
    if len(best) == 1:  # Qualify a lone word with something else that most of them say.
        others = (key for key in spelt if best[0] not in key and 2 * support[key] > len(statements))
        label += next((f" ({spelt[key]})" for key in others if 3 * merit(key) >= merit(best)), "")
    return label, [text for key, text in spelt.items() if len(key) == 1][:6]


def _phrases(statement: Statement) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each short run of meaningful words, as its terms and as it is spelt."""
    for part in statement.parts():
        run: list[tuple[tuple[str, ...], str]] = []
        for token in re.findall(r"(?:\B\.)?\w+(?:[-/.']\w+)*[+#]*|[^\w\s]", part)[: 2 * _LONGEST]:
            terms = tuple(map(stem, words(token)))
            if not terms or terms[0] in _FILLER or len(terms) > _PHRASE:
                run = []
                continue
            run = [*run, (terms, token if token[1:] != token[1:].lower() else token.lower())][-_PHRASE:]
            for start in range(len(run)):
                key = tuple(term for terms, _ in run[start:] for term in terms)
                if len(set(key)) == len(key) <= _PHRASE:
                    yield key, " ".join(spelling for _, spelling in run[start:])


def _total(vectors: Iterable[Vector]) -> dict[str, float]:
    total: dict[str, float] = {}
    for vector in vectors:
        for term, weight in vector.items():
            total[term] = total.get(term, 0) + weight
    return total


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()}


def _dot(short: Vector, long: Vector) -> float:
    return sum(weight * long.get(term, 0) for term, weight in short.items())
