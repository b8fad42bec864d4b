"""What the spotter scores. training/corpus/README.md defines the acts."""

from itogi.domain.document import Kind

ACTS: dict[Kind, list[str]] = {
    "task": "about need ask commit accept assign decline due recap cancel done".split(),
    "decision": "about propose decide agree reject reverse recap".split(),
    "question": "about ask unknown answer".split(),
    "fact": "about state correct recap".split(),
    "point": "about point".split(),
}
LEDGER_KINDS: tuple[Kind, ...] = ("task", "decision", "question", "fact")
RAISING_ACTS: dict[Kind, list[str]] = {
    "task": ["need", "ask", "commit", "assign"],
    "decision": ["propose", "decide"],
    "question": ["ask"],
    "fact": ["state"],
}
CLOSING_ACTS: dict[Kind, list[str]] = {
    "task": ["cancel", "done"],
    "decision": ["reject", "reverse"],
    "question": ["answer"],
    "fact": [],
}
# A sentence this many or fewer after another is in the same passage.
NEAR = 8
# The item stands at the end; it is new here; it was last spoken of just now; or long before.
STATES = ("stands", "first", "near", "far")
ASIDES = ("aside.done", "aside.hypothetical", "aside.rhetorical", "aside.quoted", "aside.chat")

# Whether a summary writer would keep the item: a stricter test, learned from AMI's real meetings.
SUMMARIZED = {"task": "task.summarized", "decision": "decision.summarized"}

# An act's score is its chance supposing that the sentence concerns an item of that kind.
SENTENCE_LABELS = (
    *ACTS,
    *(f"{kind}.{act}" for kind, acts in ACTS.items() for act in acts),
    *(f"{kind}.{state}" for kind in LEDGER_KINDS for state in STATES),
    *ASIDES,
    *SUMMARIZED.values(),
    "clear",  # it says something to a reader who has no other sentence
)
# A word may be part of an item's statement, its deadline or its owner's name, or name its subject.
WORD_LABELS = (*ACTS, "due", "owner", "subject")
