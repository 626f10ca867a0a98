"""What to try on every route of the web app. The test fails for any that the server has and this lacks."""

from itertools import product
from string import Formatter
from urllib.parse import urlencode

from tests.teams.walk_admin import admin_fields

FOLDERS = [{"path": ""}, {"path": "hr"}]

# Even to an owner, these show no more of what is hidden than a project's name.
SHOWING_NO_NOTES = {
    "GET /assets/{name}",
    "GET /sign-in",
    "GET /sign-in/start",
    "GET /sign-in/callback",
    "GET /",
    "GET /projects",
    "GET /admin",
    "GET /admin/access",
    "GET /admin/members",
    "GET /p/{project}/new",
    "GET /p/{project}/graph",
    "GET /n/{note}/graph",
}


def _fields(known):
    """For each route, the queries or forms to send."""
    return {
        # Projects
        "GET /": [{}],
        "GET /assets/{name}": [{}],
        "GET /projects": [{}],
        "POST /projects": [{"name": "annex", "workspace": known.workspace}],
        # Signing in
        "GET /sign-in": [{"next": f"/n/{note}"} for note in known.note_ids],
        "POST /sign-in": [{"key": known.key_id}, {"ticket": known.key_id}],
        "GET /sign-in/start": [{}],
        "GET /sign-in/callback": [{"code": "a", "state": "a"}],
        "POST /sign-out": [{}],
        # Notes
        "GET /p/{project}": [{}],
        "GET /p/{project}/folder": FOLDERS,
        "GET /n/{note}": [{}, {"at": "L2"}],
        "GET /n/{note}/context": [{}],
        "GET /n/{note}/raw": [{}],
        # Editing
        "GET /n/{note}/edit": [{}],
        "GET /p/{project}/new": [{"folder": "hr", "title": "Pay"}],
        "GET /p/{project}/completions": [{"typed": typed} for typed in ("", "Pay", "hr/")],
        "POST /p/{project}/settle": [{"base": "a", "winner": "b", "loser": "c"}],
        "POST /p/{project}/preview": [{"path": "hr/New.md", "text": "[[Pay]] ![[hr/Pay]]"}],
        # Search
        **{
            f"GET {scope}/search{part}": [
                {"query": "harvest plan", "workspace": known.workspace},
                {"query": "zebra", "mode": "text"},
                {"path": "hr"},
            ]
            for scope, part in product(["", "/p/{project}"], ["", "/hits", "/quick"])
        },
        # History
        "GET /n/{note}/history": [{}],
        "POST /n/{note}/history": [{"version": 1, "checksum": each} for each in known.checksums],
        "GET /p/{project}/diff/{note}": [{}, {"version": 1}, {"to_version": 1}],
        "GET /p/{project}/activity": [{}, {"who": "author:owner"}, {"whole": 1}],
        "GET /p/{project}/activity/commits": [{}],
        "POST /p/{project}/activity/undo": [{"commit": known.commit}],
        "POST /p/{project}/activity/restore": [{"id": each} for each in [*known.note_ids, "hr/Departed.md"]],
        # Graph and health
        "GET /p/{project}/graph": [{}],
        "GET /n/{note}/graph": [{"depth": 3}],
        "GET /p/{project}/health": [{}],
        "GET /p/{project}/health/now": [{}],
        "GET /p/{project}/health/tidy": [{}],
        # Administration
        **admin_fields(known),
    }


def page_routes(known):
    return {tuple(route.split()) for route in _fields(known)}


def page_attempts(known):
    """Yields a route, a method, a URL and a form."""
    values = {"project": known.project_ids, "note": known.note_ids, "name": ["app.js"]}
    for route, all_fields in _fields(known).items():
        method, path = route.split()
        names = [name for _, name, _, _ in Formatter().parse(path) if name]
        for chosen, fields in product(product(*map(values.get, names)), all_fields):
            url = path.format(**dict(zip(names, chosen, strict=True)))
            yield (
                (route, method, url, fields)
                if method == "POST"
                else (route, method, f"{url}?{urlencode(fields)}", None)
            )
