"""Left to itself, Schemathesis names no project that exists, and gets no further than NOT_FOUND."""

import zlib

import schemathesis

REAL = {"project": "notes", "identifier": "team/Plan.md", "path": "team", "page": 1, "page_size": 10}


@schemathesis.hook
def before_call(_context, case, _options):
    if not isinstance(case.body, dict) or "remove_project" in case.path:
        return
    luck = zlib.crc32(repr(case.body).encode(errors="replace"))
    if luck % 4:
        case.body.pop("workspace", None)
        for place, (name, value) in enumerate(REAL.items()):
            if name in case.body and (name == "project" or luck >> (place + 2) & 1):
                case.body[name] = value
