"""Tier lite's digests.

python -m benchmarks.digests rouge AMI_FOLDER     against sumy's TextRank (pip install sumy)
python -m benchmarks.digests scale FILE...        CPU time and memory for a quarter, a half and all

For ROUGE, ours is asked for the abstract's length, and both are cut to the shorter one's words.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import pypdfium2

import itogi
from itogi.bench.scoring.measures import rouge
from itogi.digests.coverage import lines_by_fifth
from itogi.language.sentences import split_sentences
from itogi.language.words import split_words


def by_textrank(source: itogi.Source, words: int) -> str:
    """With our sentences, since sumy's own splitter needs a download, and its stop words."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    class Words:
        def to_words(self, text: str) -> list[str]:
            return [one.form for one in split_words(text) if not one.is_mark]

    texts = [one.text for one in split_sentences(source.segments, "en")]
    summarizer = TextRankSummarizer(lambda word: split_words(word)[0].stem)
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(text, Words()) for text in texts])])
    ratings = summarizer.rate_sentences(document)
    return cut(" ".join(map(str, sorted(ratings, key=ratings.get, reverse=True))), words)


def cut(text: str, words: int) -> str:
    return " ".join([word for word in text.split() if any(map(str.isalnum, word))][:words])


def against_textrank(paths: list[Path]) -> None:
    ours, theirs, fifths = [], [], []
    for path in paths:
        labels = json.loads(path.with_suffix(".json").read_bytes())["items"]
        abstract = " ".join(one["text"] for one in labels if one["kind"] == "point")
        source, length = itogi.read(path), max(len(abstract.split()), 20)
        digest = itogi.digest(path, words=length, tier="lite")
        own = cut(" ".join(item.text for item in digest.items), length)
        ours.append(rouge(abstract, own)["ROUGE-2"][0])
        theirs.append(rouge(abstract, by_textrank(source, len(own.split())))["ROUGE-2"][0])
        fifths.append(all(lines_by_fifth(digest.items, source)))
    wins = sum(own > other for own, other in zip(ours, theirs, strict=True))
    print(f"ROUGE-2: lite {fmean(ours):.4f}, TextRank {fmean(theirs):.4f}")
    print(f"lite is ahead on {wins} of {len(ours)}, and cites every fifth of {sum(fifths)}")


def first_part(path: Path, share: float, folder: Path) -> Path:
    part = folder / path.name
    if path.suffix == ".pdf":
        whole, pdf = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new()
        pdf.import_pages(whole, list(range(int(share * len(whole)))))
        pdf.save(part)
    else:
        lines = path.read_bytes().splitlines(keepends=True)
        part.write_bytes(b"".join(lines[: int(share * len(lines))]))
    return part


def scale(path: Path) -> None:
    for options in ([], ["--focus", "сроки и деньги"]):
        for share in (0.25, 0.5, 1):
            with tempfile.TemporaryDirectory() as folder:
                part, result = first_part(path, share, Path(folder)), Path(folder, "digest.json")
                line = [sys.executable, "-m", "itogi", "digest", part, "-o", result, *options]
                settings = os.environ | {"ITOGI_HOME": folder, "ITOGI_TIER": "lite"}
                process = subprocess.Popen(line, env=settings, stderr=subprocess.DEVNULL)
                used = os.wait4(process.pid, 0)[2]
                peak, seconds = used.ru_maxrss, used.ru_utime + used.ru_stime
                source = itogi.read(part)
                fifths = lines_by_fifth(
                    itogi.Document.model_validate_json(result.read_bytes()).items, source
                )
            words = sum(len(one.text.split()) for one in source.segments)
            print(
                path.name,
                *options[:1],
                f"{words} words: {seconds:.1f} s, {peak // 1000} MB",
                fifths,
            )


if __name__ == "__main__":
    if sys.argv[1] == "rouge":
        against_textrank(sorted(Path(sys.argv[2]).glob("*.txt")))
    else:
        for name in sys.argv[2:]:
            scale(Path(name))
