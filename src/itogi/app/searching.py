"""The search that the settings describe."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from itogi.app.memo import FileMemo
from itogi.app.models import Models
from itogi.app.tiers import named_tier
from itogi.app.wiring import load_encoder
from itogi.domain.document import Item
from itogi.domain.errors import InputError
from itogi.search.embedders import Embedded, Embedder, Endpoint
from itogi.search.index import Tuning
from itogi.search.library import Searcher
from itogi.search.passages import Text
from itogi.search.qdrant import Qdrant
from itogi.search.vectors import InProcess, Vectors


@contextmanager
def open_searcher(models: Models, collection: str | None = None) -> Iterator[Searcher]:
    settings, encoder = models.settings, load_encoder()
    embedder: Embedder = Embedded(encoder, f"embedded {settings.encoder or ''}")
    if settings.embeddings:
        tier = named_tier(settings, settings.embeddings)
        if not (tier.base_url and tier.model):
            raise InputError(f"Tier {tier.name} cannot embed", "Give it a base_url and a model")
        embedder = Endpoint(tier)
    if collection and not settings.qdrant:
        raise InputError("--collection names one in Qdrant", "Set ITOGI_QDRANT to its address")
    with ExitStack() as held:
        vectors: Vectors = InProcess(FileMemo(models))
        if settings.qdrant:
            key = settings.qdrant_key.get_secret_value() if settings.qdrant_key else None
            store = Qdrant(settings.qdrant, collection or settings.collection, key)
            vectors = held.enter_context(closing(store))
        tuning = Tuning(settings.search_prefetch, settings.search_threshold)
        yield Searcher(encoder, embedder, vectors, tuning, models.report)


def ledger_of(models: Models, text: Text) -> Sequence[Item]:
    """A meeting's items, which know what became of each thing said. A document has none."""
    from itogi.minutes.pipeline import write_minutes

    source = text.source
    if len(source.speakers) < 2 or not text.sentences:
        return ()
    key = ["ledger", source.model_dump_json(), source.team.model_dump_json()]
    return FileMemo(models).remembered(
        key, tuple[Item, ...], lambda: write_minutes(source, load_encoder()).items
    )
