"""Score every complete summary whose score is missing or out of date."""

import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from itogi.app.checks import check_against, witness_of
from itogi.app.inputs import Inputs
from itogi.app.models import Models
from itogi.bench.files import digest_of, store, stored
from itogi.bench.judges import NOBODY, judge_of
from itogi.bench.labels import ledger_as_labels
from itogi.bench.meetings import Meeting
from itogi.bench.results import Judging, Place, Results
from itogi.bench.scoring import measures
from itogi.bench.scoring.failures import failures_in
from itogi.bench.scoring.items import stated_in_document, stated_in_text
from itogi.bench.scoring.questions import (
    FROM_LABELS,
    FROM_LEDGER,
    Quiz,
    quiz_by_model,
    quiz_from,
    read_quiz,
    write_quiz,
)
from itogi.bench.scoring.recall import answer_by_model, answer_embedded
from itogi.bench.scoring.score import Answer, Score
from itogi.checking.layout import Summary, parse_summary
from itogi.checking.witness import Witness
from itogi.domain.document import Document
from itogi.domain.errors import InputError
from itogi.llm.faults import CallError
from itogi.llm.server import digest
from itogi.readers.files import text_of

log = logging.getLogger(__name__)


def current_score(results: Results, meeting: Meeting, place: Place) -> Score | None:
    """None if the summary, the questions, the labels or the judge have changed since."""
    score = stored(Score, place.detail("score.json"))
    return score if score and score.basis == _basis(results, meeting, place) else None


def _basis(results: Results, meeting: Meeting, place: Place) -> str:
    files = [place.summary, results.questions(meeting), meeting.path.with_suffix(".json")]
    judging = results.index.judging
    known = digest_of(path for path in files if path.is_file())
    return digest([meeting.digest, known, judging and judging.id])[:16]


@dataclass(frozen=True)
class Scorer:
    """With no `judge`, only the measures that need none. `questions` is a folder to share."""

    results: Results
    inputs: Inputs
    judge: Models | None
    questioner: Models
    questions: Path | None = None

    def run(self) -> None:
        results, earlier = self.results, self.results.index.judging
        judging = judge_of(self.judge) if self.judge else Judging(judge=None, id=NOBODY)
        if earlier and earlier.id != judging.id:
            log.warning("The judge has changed, so everything is scored again")
        folder = self.questions.absolute() if self.questions else earlier and earlier.questions
        results.update(judging=judging.model_copy(update={"questions": folder}))
        meetings = results.index.meetings
        for done, meeting in enumerate(meetings, 1):
            places = [
                place
                for entrant in results.index.entrants
                for place in results.places(entrant, meeting)
                if self._is_due(meeting, place)
            ]
            if places and (witness := self._witness(meeting)):
                log.info("Scoring %d/%d %s", done, len(meetings), meeting.name)
                self._score_meeting(meeting, witness, places)

    def _is_due(self, meeting: Meeting, place: Place) -> bool:
        attempt = place.attempt(meeting)
        if attempt is None or attempt.stop:
            return False
        score = current_score(self.results, meeting, place)
        is_asked = bool(self.judge and self.judge.choice.chain)
        return score is None or bool(score.problem) or (is_asked and score.unscored > 0)

    def _witness(self, meeting: Meeting) -> Witness | None:
        try:
            if digest_of([meeting.path]) == meeting.digest:
                return witness_of(meeting.read(self.inputs))
            log.warning("%s has changed since the run, and is not scored", meeting.path)
        except InputError as error:
            log.warning("%s is not scored: %s", meeting.name, error)
        return None

    def _score_meeting(self, meeting: Meeting, witness: Witness, places: list[Place]) -> None:
        quiz, problem = None, None
        try:
            quiz = self._quiz(meeting, witness) if self.judge else None
        except CallError as error:
            problem = f"no questions could be written: {error.told('en')}"
            log.warning("%s: %s", meeting.name, problem)
        labels = meeting.labels()
        truth = labels or ledger_as_labels(witness.ledger.items)
        for place in places:
            text = text_of(place.summary)
            summary, document = parse_summary(text), stored(Document, place.document)
            items = (
                stated_in_document(document) if document else list(stated_in_text(summary, witness))
            )
            score = Score(
                basis=_basis(self.results, meeting, place),
                questions=quiz.digest if quiz else None,
                answers=tuple(self._answers(quiz, text, summary, witness) if quiz else ()),
                claims=check_against(summary, witness, self.judge).claims if self.judge else (),
                counts=measures.against_source(summary, witness)
                | (measures.against_labels(items, labels) if labels else {}),
                failures=tuple(failures_in(items, truth, witness)),
                forbidden=tuple(dict.fromkeys(measures.forbidden_in(text, truth))),
                is_labelled=labels is not None,
                problem=problem,
            )
            store(place.detail("score.json"), score)

    def _quiz(self, meeting: Meeting, witness: Witness) -> Quiz:
        path, models, source = self.results.questions(meeting), self.questioner, witness.source
        if not path.exists():
            if models.choice.chain:
                work = partial(quiz_by_model, source, models.prompt_folders("bench"))
                quiz = models.engine.run("questions", work)
            elif labels := meeting.labels():
                quiz = quiz_from(labels, source, FROM_LABELS)
            else:
                quiz = quiz_from(ledger_as_labels(witness.ledger.items), source, FROM_LEDGER)
            write_quiz(path, quiz)
        return read_quiz(path)

    def _answers(self, quiz: Quiz, text: str, summary: Summary, witness: Witness) -> list[Answer]:
        assert self.judge
        if not self.judge.choice.chain:
            return list(answer_embedded(quiz, summary, witness))
        prompts = self.judge.prompt_folders("bench")
        work = partial(answer_by_model, quiz, text, witness.language, prompts)
        return self.judge.engine.run("answers", work)
