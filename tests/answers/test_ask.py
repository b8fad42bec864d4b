import pytest

import itogi
from tests.fake_server import Http
from tests.texts import BEES, BRIDGE, OVEN, texts_of

pytestmark = pytest.mark.usefixtures("encoder")
COST = "How much will the bridge repairs cost?"


@pytest.fixture
def folder(saved, tmp_path):
    for name, text in {"bridge": BRIDGE, "bees": BEES, "oven": OVEN}.items():
        saved(text, f"{name}.txt")
    return tmp_path


@pytest.mark.parametrize(
    ("question", "file", "quoted"),
    [
        (COST, "bridge.txt", "4.2 million"),
        ("What does the honey money pay for?", "bees.txt", "chess club"),
        ("Какая гарантия у печи?", "oven.txt", "три года"),
        ("Когда привезут печь?", "oven.txt", "двенадцатого мая"),
        ("Сколько мёда собрали ученики?", "bees.txt", "85 kilograms"),
    ],
)
def test_the_answer_is_quoted_from_the_right_file(folder, question, file, quoted):
    first = itogi.ask(question, folder).items[0].evidence[0]
    assert first.source == file
    assert quoted in first.quote


@pytest.mark.parametrize("question", ["Who won the regatta?", "Какая зарплата у бухгалтера?"])
def test_texts_that_do_not_tell_give_no_items(folder, cli, question):
    assert itogi.ask(question, folder).items == ()
    result = cli("ask", question, folder)
    assert result.exit_code == 0
    assert "do not tell" in result.stdout or "этого нет" in result.stdout


def test_a_meeting_answers_with_the_task_as_it_stood_at_the_end(example):
    first = itogi.ask("Кто вызовет мастера по печам?", example).items[0]
    assert (first.kind, first.owner) == ("task", "Павел")


def test_an_empty_question_is_refused(folder, cli):
    assert cli("ask", " ? ", folder).exit_code == 2


def test_an_answer_says_which_file_it_could_not_read(folder, saved, cli):
    saved(b"%PDF-1.4 and no more", "torn.pdf")
    result = cli("ask", COST, folder)
    assert result.exit_code == 3
    assert "torn.pdf" in result.stdout
    assert "4.2 million" in result.stdout


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("The repairs will cost 4.2 million pounds.", "The repairs will cost 4.2 million pounds."),
        ("The bridge repairs will cost 7 million pounds.", "Repairs to the bridge will cost 4.2"),
    ],
)
def test_a_models_wording_stands_only_if_the_quotes_bear_it_out(folder, server, said, shown):
    server.reply = [{"answer": [{"passages": [9], "text": said}]}]
    assert texts_of(itogi.ask(COST, folder, base_url=server.url)).startswith(shown)


def test_a_model_may_say_that_the_texts_do_not_tell(folder, server):
    server.reply = [{"answer": []}]
    answer = itogi.ask(COST, folder, base_url=server.url)
    assert (answer.items, answer.complete) == ((), True)


def test_when_the_model_fails_lite_answers_and_says_so(folder, server):
    server.reply = [Http(400, "No")]
    answer = itogi.ask(COST, folder, base_url=server.url)
    assert (answer.complete, answer.run.fallbacks[0].tier) == (False, "lite")
    assert "4.2 million" in texts_of(answer)
