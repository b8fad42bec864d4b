"""Who a task belongs to when the meeting ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from itogi.domain.source import Language
from itogi.language.lexicon import listed
from itogi.language.names import NAME_PARTS, Mention
from itogi.language.polarity import negations
from itogi.language.talk import Talk
from itogi.language.words import find_listed
from itogi.minutes.chooser import Chooser, Traits
from itogi.minutes.labels import ACTS, NEAR
from itogi.minutes.spot import Spot
from itogi.minutes.threads import Thread

# A wrong owner does more harm than none.
SURE = 0.6
PREPOSITIONS = ("to", "with", "for", "from", "at", "in", "on", "the")
NOD_WORDS = 2
SURE_IDIOM = 0.85
CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")


@dataclass(frozen=True)
class Owner:
    """`spot` is where they speak or are named, most tellingly."""

    name: str
    spot: Spot


@dataclass(frozen=True)
class Clue:
    person: str
    spot: Spot
    force: float
    traits: Traits


def choose_owner(
    talk: Talk, spots: Sequence[Spot], thread: Thread, chooser: Chooser
) -> Owner | None:
    owners, traits = owner_candidates(talk, spots, thread)
    best = chooser.best(traits, SURE)
    return None if best is None else owners[best]


def owner_candidates(
    talk: Talk, spots: Sequence[Spot], thread: Thread
) -> tuple[list[Owner], list[Traits]]:
    clues = list(_clues(spots, thread, talk.language))
    by_person = defaultdict(list)
    for clue in clues:
        by_person[clue.person].append(clue)
    # A later taker displaces an earlier one, in so far as the later taking is sure.
    holding: dict[str, float] = defaultdict(float)
    for clue in sorted(clues, key=lambda clue: clue.spot.number):
        for person in holding:
            holding[person] *= 1 - clue.force
        holding[clue.person] += clue.force
        holding[clue.person] *= 1 - clue.traits.get("says decline", 0)
    shared = {f"thread {act}": thread.most(act) for act in ACTS["task"]}
    owners, described = [], []
    for person, own in by_person.items():
        traits = shared | {
            "holding": holding[person],
            "others holding": sum(holding.values()) - holding[person],
            "absent": person not in talk.speakers,
            "two speakers": len(talk.speakers) == 2,
        }
        for clue in own:
            traits |= {name: max(value, traits.get(name, 0)) for name, value in clue.traits.items()}
        owners.append(Owner(person, max(own, key=lambda clue: clue.force).spot))
        described.append(traits)
    return owners, described


def _clues(spots: Sequence[Spot], thread: Thread, language: Language) -> Iterator[Clue]:
    for spot, presence in thread.presence.items():
        acts = {act: thread.chance(spot, act) for act in ACTS["task"]}
        if _is_bystanders_nod(spot, thread):
            continue
        is_late = spot.number > thread.spots[0].number + NEAR
        speaker = spot.sentence.speaker
        if speaker:
            taking = thread.chance(spot, "commit", "accept")
            if _takes_in_so_many_words(spot, language):
                acts["accept"] = taking = presence = max(taking, SURE_IDIOM)
            words = spot.sentence.words
            is_first_person = any(
                {"1per", "sing", "VERB"} <= word.tags or word.form in ("i", "i'll", "я")
                for word in words
            )
            is_second_person = any(
                word.tags & {"2per", "excl"} or word.form == "you" for word in words
            )
            traits = {f"says {act}": chance for act, chance in acts.items()} | {
                "speaks": presence,
                "takes late": taking * is_late,
                "first person": is_first_person * presence,
                "second person": is_second_person * presence,
            }
            yield Clue(speaker, spot, taking + 0.01 * presence, traits)
        for name in spot.line.names:
            yield from _named(spot, name, "named", acts | {"late": is_late * presence})
        for other in spots[max(spot.number - 4, 0) : spot.number + 3]:
            if other not in thread.presence:
                is_same_turn = other.sentence.turn == spot.sentence.turn
                side = "before" if other.number < spot.number else "after"
                nearness = {f"{side} {is_same_turn}": presence / abs(other.number - spot.number)}
                for name in other.line.names:
                    yield from _named(
                        other,
                        name,
                        "near",
                        nearness | {"ask": acts["ask"], "assign": acts["assign"]},
                    )
        for side, others in (
            ("replies", spots[spot.number + 1 : spot.number + 6]),
            ("spoke before", spots[max(spot.number - 5, 0) : spot.number][::-1]),
        ):
            partner = next((one for one in others if one.sentence.speaker != speaker), None)
            if partner and partner.sentence.speaker:
                traits = {f"{side} {act}": acts[act] for act in ("ask", "assign", "need", "recap")}
                yield Clue(partner.sentence.speaker, partner, 0.0, traits)


def _takes_in_so_many_words(spot: Spot, language: Language) -> bool:
    words = spot.sentence.words
    is_plain = words[-1].text != "?" and not any(True for _ in negations(words, language))
    return is_plain and any(find_listed(words, "taking", language))


def _is_bystanders_nod(spot: Spot, thread: Thread) -> bool:
    """«Угу» takes nothing on after a bare need, or when the task was given to someone else."""
    before = next((one for one in thread.spots if one.number == spot.number - 1), None)
    if before is None or spot.line.stems or len(spot.sentence.words) > NOD_WORDS:
        return False
    is_verb = "VERB" in spot.sentence.words[0].tags
    if not is_verb and thread.chance(before, "need") > 0.5:
        return True
    owners = {
        person
        for name in before.line.names
        if before.by_word("owner")[name.place].max() > 0.5
        for person in name.people
    }
    return bool(owners) and spot.sentence.speaker not in owners


def _named(spot: Spot, name: Mention, where: str, context: Traits) -> Iterator[Clue]:
    words = spot.sentence.words
    is_owner = float(spot.by_word("owner")[name.place].max())
    before, after = words[: name.place.start][-1:], words[name.place.stop :][:1]
    beside = [*before, *after]
    traits = context | {
        "at all": 1,
        "quoted": any(word.text in '«»"' for word in beside),
        "after preposition": any(
            "PREP" in word.tags or word.form in PREPOSITIONS for word in before
        ),
        "before verb": any(
            "3per" in word.tags or word.form in listed("after_names", "en") for word in after
        ),
        "person": bool(words[name.place.start].tags & NAME_PARTS),
        "as owner": is_owner,
        "addressed": all(word.is_mark for word in beside),
        "in statement": float(spot.by_word("task")[name.place].max()),
        "ambiguous": len(name.people) > 1,
        **{case: case in words[name.place.start].tags for case in CASES},
    }
    force = is_owner * (spot["task"] if where == "named" else 0.1)
    for person in name.people:
        if person != spot.sentence.speaker or len(name.people) == 1:
            yield Clue(
                person, spot, force, {f"{where} {key}": value for key, value in traits.items()}
            )
