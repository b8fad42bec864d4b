"""What the spotter's network is told about each word and sentence."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from itogi.encoder.model import Encoded, Floats
from itogi.language.sentences import FINISHED, numbers_by_turn
from itogi.language.talk import Line, Talk, looseness
from itogi.language.words import Word, parses
from itogi.minutes.labels import NEAR

VERB_TAGS = frozenset(
    "VERB INFN PRTS PRED past pres futr 1per 2per 3per sing plur impr perf".split()
)
NOUN_TAGS = frozenset(
    "NOUN ADJF ADJS COMP PRTF GRND NUMR ADVB NPRO PREP CONJ PRCL INTJ anim "
    "nomn gent datv accs ablt loct voct".split()
)
NEARBY = 6


@dataclass(frozen=True)
class Inputs:
    """The words of all sentences run on in one sequence; `lengths` divides it."""

    word_states: Floats
    word_traits: list[tuple[str, ...]]
    lengths: list[int]
    sentence_traits: Floats


def describe(talk: Talk, numbers: range, encoded: Sequence[Encoded]) -> Inputs:
    lines = [talk.lines[number] for number in numbers]
    vectors = np.array([text.vector for text in encoded])
    turns = Counter(line.sentence.speaker for line in talk.lines)
    loose, held = looseness(talk), _floor_held(talk)
    return Inputs(
        np.concatenate([_word_states(*pair) for pair in zip(lines, encoded, strict=True)]),
        [traits for number in numbers for traits in _word_traits(talk, number)],
        [len(line.sentence.words) for line in lines],
        np.hstack(
            [
                [_sentence_traits(talk, number, turns, loose) for number in numbers],
                held[numbers.start : numbers.stop],
                _likeness(vectors),
            ],
            dtype=np.float32,
        ),
    )


def _word_states(line: Line, encoded: Encoded) -> Floats:
    """A word's state is the mean of its tokens' states."""
    ends, states = encoded.ends[1:-1], encoded.states[1:-1]
    spans = np.array([(word.start, word.end) for word in line.sentence.words])
    inside = ((ends > spans[:, :1]) & (ends <= spans[:, 1:])).astype(np.float32)
    means: Floats = inside @ states / np.maximum(inside.sum(axis=1, keepdims=True), 1)
    return means


def _neighbour(talk: Talk, number: int, step: int) -> str | None:
    """Who else speaks nearest before (-1) or after (1) a sentence."""
    speaker = talk.lines[number].sentence.speaker
    for other in range(number + step, number + step * 12, step):
        if 0 <= other < len(talk.lines) and talk.lines[other].sentence.speaker != speaker:
            return talk.lines[other].sentence.speaker
    return None


def _word_traits(talk: Talk, number: int) -> list[tuple[str, ...]]:
    line = talk.lines[number]
    words = line.sentence.words
    roles = {at: f"number{found.is_ordinal:d}" for found in line.numbers for at in found.place}
    for time in line.times:
        roles |= dict.fromkeys(time.place, f"time{time.is_past:d}{time.names_a_day:d}")
    for name in line.names:
        near = (_neighbour(talk, number, step) in name.people for step in (-1, 1))
        role = "name{:d}{:d}{:d}".format(name.is_absent, *near)
        roles |= dict.fromkeys(name.place, role)
    before = {
        stem for other in talk.lines[max(number - NEARBY, 0) : number] for stem in other.stems
    }
    after = {stem for other in talk.lines[number + 1 : number + NEARBY] for stem in other.stems}
    breaks = set(np.cumsum([len(piece.text) + 1 for piece in line.sentence.pieces]).tolist())
    traits: list[tuple[str, ...]] = []
    for at, word in enumerate(words):
        role, stem = roles.get(at, ""), word.root
        is_name = role.startswith("name")
        echo = ""
        if stem in line.stems:
            earlier = (
                first.get(stem, number) < number - NEAR
                for first in (talk.first_said, talk.first_asked)
            )
            echo = "{:d}{:d}{:d}{:d}{}".format(
                stem in before, stem in after, *earlier, int(talk.rarity[stem] * 4)
            )
        traits.append((
            "form:" + ("" if is_name else word.form),
            "lemma:" + ("" if is_name else word.lemma),
            "end:" + ("" if is_name else word.form[-3:]),
            *_grammar(word.text.lower(), word.tags),
            f"role:{role}",
            f"echo:{echo}",
            f"place:{min(at, 3)}{min(len(words) - at, 3)}{word.start in breaks:d}{_shape(word)}",
        ))  # fmt: skip
    return traits


@lru_cache(maxsize=100_000)
def _grammar(form: str, tags: frozenset[str]) -> tuple[str, str]:
    """A likely verb reading counts even when it is not the first: «вышлю», «начну», «позвоните»."""
    verbs = (
        [one.tag.grammemes for one in parses(form) if one.tag.POS == "VERB" and one.score > 0.1]
        if tags
        else []
    )
    verb = VERB_TAGS & tags.union(*verbs[:2]) if verbs else VERB_TAGS & tags
    return "verb:" + " ".join(sorted(verb)), "noun:" + " ".join(sorted(NOUN_TAGS & tags))


def _shape(word: Word) -> str:
    return "9" if word.text[0].isdigit() else "A" if word.text[0].isupper() else "a"


def _sentence_traits(
    talk: Talk, number: int, turns: Counter[str | None], loose: float
) -> list[float]:
    lines, sentence = talk.lines, talk.lines[number].sentence
    speaker = sentence.speaker
    around = [
        0 <= other < len(lines) and lines[other].sentence.speaker == speaker
        for other in (number - 3, number - 2, number - 1, number + 1, number + 2)
    ]
    was_named = any(
        speaker in name.people for line in lines[max(number - 4, 0) : number] for name in line.names
    )
    return [
        *around,
        was_named,
        speaker is None,
        speaker == lines[0].sentence.speaker,
        _neighbour(talk, number, -1) == _neighbour(talk, number, 1),
        len(talk.speakers) == 2,
        turns[speaker] / len(lines),
        math.log(len(sentence.words)) / 2,
        math.log1p(len(lines[number].stems)) / 2,
        sentence.text[0].islower(),
        not FINISHED.search(sentence.text),
        *_echoes(talk, number),
        # Free talk gets to its tasks at the end. In orderly talk, place must count for nothing:
        # a promise in the first line is a promise.
        loose * number / len(lines),
        loose * math.exp((number - len(lines)) / 40),
        loose * math.exp((number - len(lines)) / 120),
        loose,
    ]


def _floor_held(talk: Talk) -> Floats:
    """The words of each sentence's turn before it and after it: a speech is not an exchange."""
    held = []
    sentences = [line.sentence for line in talk.lines]
    for turn in numbers_by_turn(sentences):
        ends = np.cumsum([0, *(len(sentences[at].words) for at in turn)])
        held += [[before, ends[-1] - end] for before, end in pairwise(ends)]
    # With no speakers, the whole meeting is one turn, which tells nothing.
    scaled = np.log1p(np.minimum(held, 400) / 20) / 2 * (len(talk.speakers) > 1)
    return np.asarray(scaled, np.float32)


def _echoes(talk: Talk, number: int) -> list[float]:
    """How much of a sentence was first said, or first asked, in one passage long before."""
    echoes = []
    for first in (talk.first_said, talk.first_asked):
        places = {stem: first.get(stem, number) for stem in talk.lines[number].stems}
        shared = (
            frozenset(stem for stem, other in places.items() if abs(other - place) <= 2)
            for place in places.values()
            if place < number - NEAR
        )
        echoes.append(math.log1p(max(map(talk.weigh, shared), default=0)))
    return echoes


def _likeness(vectors: Floats) -> Floats:
    """Each sentence's cosine with the two before it and the two after."""
    padded = np.pad(vectors, ((2, 2), (0, 0)))
    shifted = (padded[shift : shift + len(vectors)] for shift in (0, 1, 3, 4))
    return np.stack([(vectors * other).sum(axis=1) for other in shifted], axis=1)
