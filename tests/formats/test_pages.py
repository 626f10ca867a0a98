"""The index and log pages that the wiki and a bundle share."""

from scrubjay.api.journal import Revision
from scrubjay.notes.head import read_head
from scrubjay.notes.images import embed
from scrubjay.notes.links import find_links
from scrubjay.transfer.pages import MOST_LOG_ENTRIES, Listed, render_pages
from tests.support.secrets import TOKEN


def revision(file_id, action, path, day):
    fixed = {"version": 1, "checksum": "0", "size": 1, "author": "me"}
    return Revision(id=file_id, action=action, file_path=path, at=f"2026-05-{day:02}T10:00:00Z", **fixed)


def test_a_log_has_one_entry_a_note_and_day_and_names_nothing_outside_its_folder():
    revisions = [
        revision("1", "created", "a/One.md", 1),
        revision("1", "updated", "a/One.md", 1),
        revision("1", "updated", "a/One.md", 2),
        revision("2", "created", "a/Two.md", 2),
        revision("1", "moved", "b/Hidden.md", 3),
    ]
    pages = render_pages(
        [Listed("1", "b/Hidden.md", "Hidden", ""), Listed("2", "a/Two.md", "Two", "")], revisions
    )
    assert pages["a/log.md"] == (
        "# Log\n\n## 2026-05-03\n\n* **Deletion**: One.md\n\n"
        "## 2026-05-02\n\n* **Update**: One.md\n* **Creation**: [Two](Two.md)\n\n"
        "## 2026-05-01\n\n* **Creation**: One.md\n"
    )
    assert pages["b/log.md"] == "# Log\n\n## 2026-05-03\n\n* **Creation**: [Hidden](Hidden.md)\n"
    assert "## 2026-05-03\n\n* **Move**: [Hidden](b/Hidden.md)\n" in pages["log.md"]


def test_a_log_does_not_depend_on_what_became_of_a_page_that_left():
    stays = Listed("1", "a/One.md", "One", "")
    inside = [revision("1", "created", "a/One.md", 1), revision("2", "created", "a/index.md", 1)]
    whole = render_pages(
        [stays, Listed("2", "b/Mine.md", "Mine", "")], [*inside, revision("2", "moved", "b/Mine.md", 2)]
    )
    limited = render_pages([stays], [*inside, revision("2", "deleted", "a/index.md", 2)])
    assert whole["a/log.md"] == limited["a/log.md"]


def test_words_start_no_footnote_comment_tag_or_formula():
    index = render_pages([Listed("1", "a.md", "^1", "%% #tag ==a== $5 ^id, C# at 5% = 2^3")], [])["index.md"]
    assert r"* [\^1](a.md) - \%\% \#tag \=\=a\=\= \$5 \^id, C# at 5% = 2^3" in index


def test_a_long_log_is_cut_and_the_order_of_arrival_does_not_matter():
    files = [Listed(str(n), f"{n}.md", "Same", "") for n in range(MOST_LOG_ENTRIES + 1)]
    revisions = [revision(file.id, "created", file.path, 1) for file in files]
    pages = render_pages(files, revisions)
    assert "The latest 500 of 501 entries." in pages["log.md"]
    assert pages["log.md"].count("**Creation**") == MOST_LOG_ENTRIES
    assert render_pages(files[::-1], revisions[::-1]) == pages


def test_titles_stay_text_and_secrets_stay_out():
    path = "50% (a) #1 [b].md"
    note = f'---\ntitle: "x](y.md) <b>[[Z]]"\ndescription: "Use {TOKEN}\\n# now"\n---\n'
    index = render_pages([Listed.of("1", path, read_head(path, note))], [])["index.md"]
    assert [link.target for link in find_links(index, read_head("other.md", index))] == [path]
    assert (TOKEN in index, "<b>" in index, index.count("\n")) == (False, False, 3)


def test_a_captions_alt_text_is_escaped_as_a_title_is():
    assert embed("$5 %% #tag a_b", "a b.png") == r"![\$5 \%\% \#tag a_b](a%20b.png)"
