"""bm_list."""


def listed(project, **arguments):
    return [entry["file_path"] for entry in project.call("list", **arguments)["results"]]


def test_folders_come_first_then_files_in_the_order_asked_for(project):
    project.put({"b.md": "", "c.md": "---\ntitle: Apple\n---\n", "d.csv": "", "z/e.md": ""})
    project.call("edit", identifier="b.md", command="append", content="x")
    assert listed(project) == ["z", "c.md", "b.md", "d.csv"]
    assert listed(project, sort="title_desc") == ["z", "d.csv", "b.md", "c.md"]
    assert listed(project, sort="updated_asc") == ["z", "c.md", "d.csv", "b.md"]
    assert listed(project, sort="updated_desc") == ["z", "b.md", "d.csv", "c.md"]
    assert [entry["kind"] for entry in project.call("list")["results"]] == ["folder", "note", "note", "file"]
    assert listed(project, path="/Z/") == ["z/e.md"]
    project.refused("NOT_FOUND", "list", path="nowhere")


def test_a_star_stays_in_its_folder_and_two_cross_any_number(project):
    project.put(dict.fromkeys(["1.md", "2.csv", "a/3.md", "a/b/4.md", "a/b/c/5.md", "x/b/6.md"], ""))
    for glob, paths in {
        "*.MD": ["1.md"],
        "[12].*": ["1.md", "2.csv"],
        "a/*.md": ["a/3.md"],
        "*/b/*": ["a/b/4.md", "x/b/6.md"],
        "a/**": ["a/3.md", "a/b/4.md", "a/b/c/5.md"],
        "**/b/**/?.md": ["a/b/4.md", "a/b/c/5.md", "x/b/6.md"],
        "**.csv": ["2.csv"],
    }.items():
        assert listed(project, glob=glob) == paths, glob
    assert listed(project, path="a", glob="b/*") == ["a/b/4.md"]
    assert project.text("list", glob="*.pdf") == "Nothing is there."


def test_pages_hold_each_entry_once(project):
    project.put(dict.fromkeys(["a/1.md", "b/1.md", "c.md", "d.md", "e.md"], ""))
    pages = [project.call("list", page=page, page_size=2) for page in (1, 2, 3)]
    assert [entry["file_path"] for page in pages for entry in page["results"]] == listed(project)
    assert [page["has_more"] for page in pages] == [True, True, False]
    assert project.text("list", page_size=2) == "a/\nb/\nMore results: ask for page=2."
