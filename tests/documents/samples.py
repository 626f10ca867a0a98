"""Files that LibreOffice wrote; see `devtools/sample_documents.py`."""

from devtools.sample_documents import FILES


def sample(name):
    return (FILES / name).read_bytes()


def samples(*names):
    return {name: sample(name) for name in names}


def problems(project):
    return {each.file_path: each.reason for each in project.settle().problems}


def best(project, query, **arguments):
    return project.call("search", query=query, mode="text", **arguments)["results"][0]
