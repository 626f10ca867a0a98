"""The parts of the manual that no declaration holds."""

from scrubjay.api.since import SINCE

INTRODUCTION = """\
# Scrubjay manual

Every tool also takes `output_format`: `text`, or `json` for one object. These are the pages:"""

# For arguments that have no description in the tool list, where each word costs every conversation.
MEANINGS = {
    "all_projects": "Look in every project of the workspace.",
    "categories": "Only observations in one of these.",
    "command": "What to do.",
    "end_line": "The last line to return.",
    "exclude": "Leave out the folder's files that match.",
    "expected_replacements": "With find_replace: refuse unless the text is there this many times.",
    "explain": "Add each result's signals, and what each stage of the search did.",
    "filters": "On frontmatter, as in bm_search.",
    "format": "The form of a text reply. TOON is a compact table.",
    "identifier": "Only this note.",
    "include_content": "False returns only the note's keys and frontmatter.",
    "include_frontmatter": "False starts the content after the frontmatter.",
    "max_related": "The most related notes for each result.",
    "max_tokens": "The most that the returned text may cost.",
    "min_similarity": "From 0 to 1: how close a match by meaning must be.",
    "mode": "Match by words and meaning, by one of them, or by a note's name.",
    "name": "The project.",
    "note_type": "The note's type, such as decision or person.",
    "note_types": "Only notes of one of these types.",
    "page": "Which page of results, counted from 1.",
    "page_size": "Results on a page.",
    "path": "Only this folder.",
    "projects": "Several projects, in place of project.",
    "replace_subsections": "With replace_section: false keeps the sections beneath the heading.",
    "since": SINCE,
    "sort": "The order of the files.",
    "source": "Who says so.",
    "start_line": "The first line to return, counted from 1 in the whole file.",
    "tags": "Tags, without the #.",
    "time_kind": "Which kind of time qualifier valid_at and valid_overlaps look at.",
    "title": "The new note's title, which also names its file.",
    "valid_overlaps": "Only what held in a range: [2026-03-01,2026-04-01)",
    "workspace": "Left out, the caller's usual one.",
}

TOPICS = {
    "notes": """\
# notes

How a note's Markdown holds properties, facts and links.

| Write | To get |
| --- | --- |
| YAML frontmatter | `title`, `type`, `permalink`, `tags`, `aliases`, `locked` and any other property |
| `- [decision] Orders use Redis #db (for speed)` | An observation with a category, a tag and a context |
| `- [plan] @effective[2026-06-01,2026-07-01) Freeze` | One that holds for a range of days |
| `- depends_on [[Orders]]` | A relation of that type |
| `[[Orders]]` anywhere else | A `links_to` relation. It resolves once its target exists |
| `- [ ] Add backups` | A task |
| `![Whiteboard](board.png)` | An image, which results from the text around it name in `images` |

Code holds no structure. A note with `type: schema` says which fields the notes of a type should have.""",
    "identifiers": """\
# identifiers

How to name a note, some of its lines, or one fact.

| Form | Example |
| --- | --- |
| Path | `decisions/Cache choice.md` |
| Permalink or URL | `main/decisions/cache-choice`, `memory://main/decisions/cache-choice` |
| Title, alias or wikilink | `Cache choice`, `[[Cache choice]]` |
| Id | The `id` in any JSON reply. It survives moves |
| Citation | `decisions/Cache choice.md#L5-L6` |
| Fact | `main/decisions/cache-choice#^k3x9qa` |

A name that fits several notes is refused as `AMBIGUOUS`, with their paths.""",
}
