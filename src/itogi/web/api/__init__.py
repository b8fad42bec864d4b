"""The JSON API. The routes' docstrings are its OpenAPI descriptions."""

from itogi.web.api import benches, documents, jobs, library

ROUTERS = (jobs.router, documents.router, library.router, benches.router)
