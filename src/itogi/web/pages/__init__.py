"""The pages. Each form posts to a route that calls what the API calls."""

from itogi.web.pages import benches, documents, library, signing_in, tasks, work

ROUTERS = tuple(one.router for one in (work, documents, library, tasks, benches, signing_in))
