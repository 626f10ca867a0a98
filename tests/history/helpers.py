from tests.teams.team import encoded


def save(holder, path, content, project="notes"):
    """Stores the bytes exactly, over whatever is there."""
    found = holder.post("read", project=project, identifier=f"/{path}", include_content=False).json()
    put = {"action": "put", "path": path, "content": encoded(content), "base_checksum": found.get("checksum")}
    [outcome] = holder.call("commit", project=project, changes=[put])["outcomes"]
    assert not outcome["error"], outcome
    return outcome


def texts(holder, project="notes"):
    listed = holder.call("list", project=project, glob="**", page_size=100)["results"]
    return {
        each["file_path"]: holder.call("read", project=project, identifier=each["id"])["content"]
        for each in listed
    }


def actions(reply):
    return {each["file_path"]: each["action"] for each in reply["results"]}


def download(holder, checksum):
    return holder.http.get(f"/api/v1/blobs/{checksum}", params={"project": "notes"})
