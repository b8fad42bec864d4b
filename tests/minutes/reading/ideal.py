"""Replies made from a meeting's labels, to show what the code after a model does to good ones."""

import re

NUMBER = re.compile(r"^\[(\d+)\] ", re.MULTILINE)
COMPARED = re.compile(r"^(?:Earlier|Later|Раньше|Позже): ?(.*)$", re.MULTILINE)


def event(lines, type, text, owner="", due=""):
    return {"lines": lines, "type": type, "text": text, "owner": owner, "due": due}


def lines_in(request):
    numbers = list(map(int, NUMBER.findall(request.prompt.rpartition("<talk>\n")[2])))
    return range(numbers[0], numbers[-1] + 1)


def reader_of(events, is_same=lambda earlier, later: earlier == later):
    """It lists the events of whatever part it is shown, and judges pairs by `is_same`."""

    def reply(request):
        if request.task == "pair":
            return {"answer": "yes" if is_same(*COMPARED.findall(request.prompt)) else "no"}
        shown = lines_in(request)
        cut = [one | {"lines": [line for line in one["lines"] if line in shown]} for one in events]
        return {"events": [one for one in cut if one["lines"]]}

    return reply


def from_labels(labels):
    return [
        event(one["segments"], one["kind"], one["text"], one.get("owner"), one.get("due_said"))
        for one in labels["items"]
    ]
