"""Vectors in a Qdrant collection. It gets no text and no file's name, only digests."""

import hashlib
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from itogi.domain.errors import ItogiError, ModelError, OutputError, first_words
from itogi.domain.extras import how_to_install
from itogi.encoder.model import Floats
from itogi.llm.tier import is_local, shown
from itogi.search.vectors import Numbers, Unit

BATCH = 256
# The client's own 5 seconds are too few for a busy server to index a batch.
TIMEOUT = 60


class Qdrant:
    """`address` is a server's URL, or a folder for qdrant-client's local mode."""

    def __init__(self, address: str, collection: str, key: str | None = None) -> None:
        try:
            import qdrant_client
        except ImportError as error:
            raise ModelError("qdrant-client is not installed", how_to_install("qdrant")) from error
        is_server = "://" in address
        self._address = shown(address) if is_server else address
        self._name, self._models, self._is_server = collection, qdrant_client.models, is_server
        where: dict[str, Any] = {"path": str(Path(address).expanduser())}
        self._exists, self._size = False, 0
        with self._errors():
            if is_server:
                where = {
                    "url": address,
                    "api_key": key,
                    "check_compatibility": False,
                    "timeout": TIMEOUT,
                    # No proxy for a server of one's own. With TLS, the environment may name its CA.
                    "trust_env": not (is_local(address) and address.startswith("http:")),
                }
            self._client = qdrant_client.QdrantClient(**where)

    def close(self) -> None:
        self._client.close()

    def has(self, key: str) -> bool:
        """The first point is written last, so a group that a kill cut short does not count."""
        with self._errors():
            self._exists = self._exists or self._client.collection_exists(self._name)
            return self._exists and bool(self._client.retrieve(self._name, [_point(key, 0)]))

    def add(self, key: str, place: str, vectors: Floats, units: Numbers) -> None:
        models, place = self._models, hashlib.sha256(place.encode(errors="replace")).hexdigest()
        with self._errors():
            if self._size != vectors.shape[1]:
                self._prepare(vectors.shape[1])
                self._exists, self._size = True, vectors.shape[1]
            self._client.delete(self._name, self._matching("place", [place]))
            for start in reversed(range(0, len(vectors), BATCH)):
                points = [
                    models.PointStruct(
                        id=_point(key, at),
                        vector=vectors[at].tolist(),
                        payload={"key": key, "place": place, "unit": f"{key} {units[at]}"},
                    )
                    for at in range(start, min(start + BATCH, len(vectors)))
                ]
                self._client.upsert(self._name, points)

    def nearest(
        self, keys: Sequence[str], query: Floats, top: int, also: Collection[Unit]
    ) -> dict[Unit, float]:
        named = [f"{key} {number}" for key, number in also]
        cosines = {}
        for field, values, limit in (("key", keys, top), ("unit", named, len(named))):
            with self._errors():
                groups = values and self._client.query_points_groups(
                    self._name,
                    query=query.tolist(),
                    query_filter=self._matching(field, values),
                    group_by="unit",
                    group_size=1,
                    limit=limit,
                )
            for group in groups.groups if groups else ():
                key, _, number = str(group.id).rpartition(" ")
                cosines[key, int(number)] = group.hits[0].score
        return cosines

    def _prepare(self, size: int) -> None:
        client, models = self._client, self._models
        if not client.collection_exists(self._name):
            shape = models.VectorParams(size=size, distance=models.Distance.COSINE)
            client.create_collection(self._name, shape)
            for field in ("key", "place", "unit") if self._is_server else ():
                client.create_payload_index(self._name, field, models.PayloadSchemaType.KEYWORD)
        elif getattr(client.get_collection(self._name).config.params.vectors, "size", 0) != size:
            raise OutputError(
                f"The collection {self._name} holds another kind of vectors",
                "Choose another --collection",
            )

    def _matching(self, field: str, values: Sequence[str]) -> Any:  # noqa: ANN401
        models = self._models
        match = models.MatchAny(any=list(values))
        return models.Filter(must=[models.FieldCondition(key=field, match=match)])

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except ItogiError:
            raise
        except Exception as error:  # its errors have no common root
            raise OutputError(
                f"Cannot use Qdrant at {self._address} ({first_words(error)})",
                "Start it, or clear the setting qdrant",
            ) from error


def _point(key: str, number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{key} {number}"))
