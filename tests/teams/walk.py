"""What to try on every tool and route. The test fails for any that the server has and this lacks."""

from dataclasses import dataclass

from scrubjay.api.sign_in import MCP_PATHS, METADATA_PATH
from tests.support.images import picture
from tests.teams.team import encoded

# It is in every name and text that some caller may not see, and in no request.
MARKER = "zebrafinch"

# An image that only others have, and one that anybody may bring.
CHART, SHOT = picture("red"), picture("blue")

OURS = {
    "team/Plan.md": "---\ntags: [harvest]\n---\nThe harvest plan: [[Budget]], [[Rota]] and [[ledger]].\n\n"
    "- [decision] Harvest early #harvest\n- depends_on [[Budget]]\n- [ ] harvest the leeks\n"
    "- [decision] @effective[2025-01-01,2026-02-01) Harvest in May [superseded_by:: ^theirs] ^ours\n",
    "team/Rota.md": "Who works on the harvest, by [[Plan]]. ![[chart.png]]\n",
    "team/Spare.md": "A spare harvest note.\n",
}
# Each can be reached by a name that a caller might guess, and links to what the caller can see.
THEIRS = {
    f"hr/{MARKER} budget.md": f"---\ntitle: Budget {MARKER}\naliases: [Budget]\npermalink: ledger\n"
    f"tags: [harvest]\nsalary: {MARKER}\ndate: 2026-03-04\n---\nThe harvest plan costs {MARKER}. [[Plan]]\n\n"
    f"- [decision] Harvest {MARKER} #harvest\n- funds [[Plan]]\n- [ ] harvest {MARKER}\n"
    f"- supersedes [[team/Rota]]\n"
    f"- [decision] @effective[2026-01-01,) Harvest {MARKER} [source:: user] ^theirs\n",
    f"{MARKER}/Plan.md": f"---\npermalink: ledger\n---\nA harvest plan, {MARKER}. [[team/Rota]] [[Spare]]\n",
    f"team-{MARKER}/Rota.md": f"---\ntitle: [\n---\nThe harvest rota, {MARKER}. AKIA"
    + "Q" * 8
    + "7XW2M4RB\n",
    "hr/Rules.md": f"---\ntype: schema\nentity: note\nschema:\n  {MARKER}: string\n---\n",
    "hr/Pay.md": f"Pay for the harvest is {MARKER}.\n\n- [fact] Harvest pay is secret\n",
    f"{MARKER}/chart.png": CHART,
    f"{MARKER}/shot.png": SHOT,
}


@dataclass
class Secrets:
    """What an insider might have let slip."""

    workspace: str
    projects: list[str]
    note_ids: list[str]
    checksums: list[str]
    key_id: str
    share_id: str
    project_ids: list[str]
    commit: str


def attempts(known):
    """For each operation, its arguments. Those that only look come first."""
    names = [
        "Budget",
        "ledger",
        "Plan",
        "Rota",
        "hr/Pay.md",
        "Pey",
        "hr",
        "memory://notes/hr/pay",
        *known.note_ids,
    ]
    folders = ["", "hr", "team", "team/.."]
    searches = [
        *(
            {"query": "harvest plan", "mode": mode, "explain": True}
            for mode in ("hybrid", "text", "semantic")
        ),
        *(
            {"query": "harvest", "items": items}
            for items in ("passages", "observations", "relations", "tasks")
        ),
        *({"query": "harvest", "path": folder, "lines": 2} for folder in folders),
        *({"identifier": name} for name in names[:3]),
        {"query": "budget", "mode": "title"},
        {"query": "*", "mode": "permalink"},
        {"query": "budget", "items": "relations"},
        {"query": MARKER[:-1] + "k", "mode": "text"},
        {"query": "zebra*", "mode": "text", "explain": True},
        {"query": '"plan costs" OR pay', "explain": True},
        {"query": "the plan of March 4, 2026", "explain": True},
        {"query": "harvest", "all_projects": True},
        {"tags": ["harvest"]},
        {"filters": {"salary": {"$exists": True}}},
        {"categories": ["decision"]},
        {"query": "harvest", "valid_at": "2026-01", "items": "passages"},
        {"filters": {"source": "user"}},
    ]
    in_project = {
        "search": searches,
        "highlight": searches[:2],
        "recall": [
            {"query": "harvest plan"},
            {"query": "harvest early", "format": "toon", "valid_at": "2026-01"},
            {"query": "harvest", "filters": {"source": "user"}},
        ],
        "read": [{"identifier": name} for name in names]
        + [{"identifier": "team/Arrival.md", "version": 1}]
        + [{"identifier": "chart.png"}],
        "resolve_links": [{"path": "team/Arrival.md", "links": [{"target": name} for name in names]}],
        "list": [{"path": folder, "glob": glob} for folder in folders for glob in (None, "**")],
        "find": [{"path": folder, "fields": ["salary"]} for folder in folders],
        "context": [{"identifier": name, "depth": 3} for name in [*names, "*", "hr/*"]],
        "chunks": [{"identifier": name} for name in names],
        "schema": [
            {"command": command, **subject}
            for command in ("validate", "infer", "diff")
            for subject in ({}, {"note_type": "note"}, {"identifier": "Budget"})
        ],
        "graph": [*({"path": each} for each in folders), *({"identifier": n, "depth": 3} for n in names[:5])],
        "orphans": [{}],
        "tidy": [{}, {"path": "hr"}],
        "project": [
            {"command": "list"},
            *({"command": "recent", "items": each} for each in ("notes", "tasks")),
        ],
        "status": [{}],
        "project_info": [{}],
        "doctor": [{}],
        "changes": [{}],
        "activity": [{"list_actors": True, "files": 100}],
        "history": [
            *({"identifier": name} for name in [*names, "Arrival", "Departed", "hr/Departed.md"]),
            {"identifier": "Arrival", "command": "diff"},
            {"identifier": "Arrival", "command": "diff", "version": 1},
        ],
        "list_snapshots": [{}],
        "browse_snapshot": [{"snapshot": "mark"}],
        "audit": [{}],
        "list_shares": [{"all": True}],
        "create_share": [{"identifier": "hr/Pay.md"}],
        "share_project": [{"visibility": "workspace"}, {"visibility": "private", "add": ["viewer"]}],
        "write": [
            {"title": "Harvest plan", "directory": "team", "content": "The harvest plan costs. Pay for it."},
            {"title": "pay", "directory": "HR", "content": "x"},
            *({"identifier": name, "content": "x", "overwrite": True} for name in ["hr/Pay.md", "ledger"]),
            *(
                {"title": "Shot", "directory": folder, "content": "x", "image": encoded(SHOT)}
                for folder in folders[:3]
            ),
            *(
                {"title": "Taken", "directory": "team", "content": "x", "image": each}
                for each in known.checksums
            ),
            {"title": "Local", "directory": "team", "content": "x", "image_path": "chart.png"},
        ],
        "remember": [
            {"text": "Harvest pay is secret"},
            {"text": "Harvest costs rose", "identifier": "hr/Pay.md"},
            {"text": "Harvest costs fell", "identifier": "ledger#^theirs"},
            *({"text": "Harvest late", "supersedes": each} for each in ("^theirs", "hr/Pay.md#^theirs")),
        ],
        "edit": [{"identifier": name, "command": "append", "content": "x"} for name in names],
        "rewrite": [{"identifier": name, "base": "", "content": "x"} for name in names],
        "commit": [
            {"changes": [change]}
            for change in [
                *({"action": "put", "path": "team/Copy.md", "checksum": each} for each in known.checksums),
                {"action": "put", "path": "hr/Pay.md", "content": encoded("x")},
                {"action": "move", "source": "hr/Pay.md", "path": "team/Pay.md"},
                {"action": "delete", "path": "hr/Pay.md"},
            ]
        ],
        "move": [
            {"identifier": "team/Spare.md", "destination": "team/old/Budget.md"},
            {"identifier": "team/Plan.md", "destination": "hr/Pay.md"},
            {"identifier": "team/Plan.md", "destination": "team/Scheme.md"},
            {"identifier": "Budget", "destination": "team/Taken.md"},
            {"path": "hr", "destination": "team/hr"},
            {"path": "team", "destination": "elsewhere"},
        ],
        "delete": [{"identifier": name} for name in ["ledger#^theirs", *names[1:]]]
        + [{"path": "hr", "recursive": True}],
        "apply_tidy": [{}, {"path": "hr"}],
        "search_times": [{}],
        "undo": [{"key": "owner", "since": "1d"}, {"commit": "unknown"}, {"commit": known.commit}],
        "create_snapshot": [{}],
        "restore_snapshot": [{"snapshot": "mark", "delete_new": True}],
        "delete_snapshot": [{"snapshot": "mark"}],
        "purge": [{"identifier": name} for name in ["hr/Pay.md", "Departed"]],
        "prune_history": [{"older_than": "2999-01-01"}],
        "collect": [{}],
        "rescan": [{}, {"confirm_deletions": True}],
        "reindex": [{}],
        "reset": [{}],
        "resync": [{}],
        "default_project": [{}],
        "bind_folder": [{"path": "notes"}],
        "remove_project": [{"delete_notes": True}],
    }
    in_workspace = {
        "whoami": [{}],
        "list_members": [{}],
        "list_keys": [{"all": True}],
        "add_member": [{"name": "viewer", "role": "owner"}],
        "remove_member": [{"name": "admin"}],
        "create_key": [{"name": "wider", "member": "admin", "manage": True}],
        "revoke_key": [{"key": known.key_id}],
        "set_share": [{"id": known.share_id, "state": "revoked"}],
        "project_delete": [{"name": name, "delete_notes": True} for name in known.projects],
    }
    return {
        **{
            name: [{**each, "project": project} for project in [None, *known.projects] for each in tries]
            for name, tries in in_project.items()
        },
        **{
            name: [
                {**each, "workspace": workspace} for workspace in (None, known.workspace) for each in tries
            ]
            for name, tries in in_workspace.items()
        },
        "man": [{}, {"page": "read"}, {"query": "note"}],
        "list_workspaces": [{}],
        "create_ticket": [{}],
        "create_workspace": [{"name": "mine"}],
        "set_workspace": [{"name": known.workspace, "quota": "1"}],
        "remove_workspace": [{"name": known.workspace, "delete_notes": True}],
    }


def other_messages(known):
    """For what MCP has besides the tools and resources of /mcp: the path, method and parameters to try."""
    prompts = {
        "getting_started": [{}],
        "recent_activity": [{}],
        "continue_conversation": [{}, {"topic": "harvest plan"}],
        "search_knowledge_base": [{"query": "harvest plan"}],
    }
    template = {"type": "ref/resource", "uri": "memory://{project}/{+identifier}"}
    for project in ["", *known.projects]:
        for name, tries in prompts.items():
            for each in tries:
                yield "/mcp", "prompts/get", {"name": name, "arguments": {**each, "project": project}}
        for name, typed in [
            ("project", ""),
            ("project", "bo"),
            *(("identifier", t) for t in ("", "z", "hr/")),
        ]:
            asked = {
                "argument": {"name": name, "value": typed},
                "context": {"arguments": {"project": project}},
            }
            yield "/mcp", "completion/complete", {"ref": template, **asked}
    yield "/mcp/connector", "tools/call", {"name": "search", "arguments": {"query": "harvest plan"}}
    for name in [*known.note_ids, f"{known.note_ids[0]}#L1", "Budget", "memory://notes/hr/Pay.md"]:
        yield "/mcp/connector", "tools/call", {"name": "fetch", "arguments": {"id": name}}


def other_routes(known):
    """For each route that is no operation, the method and URLs to try."""
    blobs = [
        f"/api/v1/blobs/{each}?project={project}" for each in known.checksums for project in known.projects
    ]
    chosen = [f"workspace={known.workspace}", *(f"project={project}" for project in known.projects)]
    return {
        "/api/v1/blobs": ("PUT", [f"/api/v1/blobs?project={project}" for project in known.projects]),
        "/api/v1/blobs/{checksum}": ("GET", blobs),
        # What an open feed shows is what `changes` does. A bad cursor keeps this one from opening.
        "/api/v1/feed": ("GET", [f"/api/v1/feed?project={each}&cursor=x" for each in known.projects]),
        "/api/v1/backup": ("GET", [f"/api/v1/backup?{each}" for each in ("", *chosen)]),
        "/api/v1/backup/project": ("PUT", [f"/api/v1/backup/project?workspace={known.workspace}"]),
        "/api/v1/backup/accounts": ("PUT", ["/api/v1/backup/accounts"]),
        "/api/v1/stop": ("POST", ["/api/v1/stop"]),
        "/s/{secret}": ("GET", [f"/s/{each}" for each in (known.share_id, *known.note_ids)]),
        "/sse/messages": ("POST", ["/sse/messages?session_id=00"]),
        **{METADATA_PATH + path: ("GET", [METADATA_PATH + path]) for path in ("", *MCP_PATHS)},
        **{path: ("GET", [path]) for path in ("/healthz", "/readyz", "/openapi.json")},
    }
