"""What to try on the pages of administration, which take their workspace or project as a field."""


def admin_fields(known):
    projects = [{"project": each} for each in known.project_ids]
    places = [{"workspace": known.workspace}, *projects]

    def at(where, **fields):
        return [place | fields for place in where]

    return {
        "GET /admin": [{}, *places],
        "GET /admin/members": places,
        "POST /admin/members": at(places, name="stranger", role="owner"),
        "POST /admin/members/role": at(places, name="viewer", role="owner")
        + at(places, name="auditor", role="editor"),
        "POST /admin/members/remove": at(places, name="auditor"),
        "GET /admin/access": places,
        "POST /admin/access": at(projects, visibility="workspace") + at(projects, add="viewer"),
        "GET /admin/keys": at(places, all="true"),
        "POST /admin/keys": at(places, name="wider", member="admin", rights="manage"),
        "POST /admin/keys/revoke": at(places, key=known.key_id),
        "GET /admin/shares": at(places, all="true"),
        "POST /admin/shares": at(places, id=known.share_id, state="revoked"),
        "POST /n/{note}/share": [{}],
        "GET /admin/snapshots": places,
        "POST /admin/snapshots": projects,
        "GET /admin/snapshots/files": at(projects, snapshot="mark")
        + at(projects, snapshot="mark", path="hr/Pay.md"),
        "GET /admin/snapshots/restore": at(projects, snapshot="mark"),
        "POST /admin/snapshots/restore": at(projects, snapshot="mark", delete_new="true"),
        "POST /admin/snapshots/delete": at(projects, snapshot="mark"),
        "GET /admin/audit": places,
        "GET /connect": [{}, *projects],
    }
