"""Generated from the tools in `api` by `python -m devtools.sdk_methods`. Do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

if TYPE_CHECKING:
    from scrubjay.api.context import Contexts
    from scrubjay.api.finding import FoundFiles
    from scrubjay.api.health import Done
    from scrubjay.api.history import Versions
    from scrubjay.api.manual import Manual
    from scrubjay.api.memory import Remembered
    from scrubjay.api.note_schemas import SchemaReport
    from scrubjay.api.projects import ProjectResults
    from scrubjay.api.reading import Listing, Note
    from scrubjay.api.recall import Recalled
    from scrubjay.api.search import Hits
    from scrubjay.api.writing import Deleted, Moved, NewNote, Written


class AsyncMethods(ABC):
    @abstractmethod
    async def _call_tool(self, name: str, given: Mapping[str, Any]) -> object: ...

    async def recall(
        self,
        query: str,
        *,
        project: str | None = None,
        projects: Sequence[str] | None = None,
        all_projects: bool = False,
        filters: Mapping[str, Any] | None = None,
        note_types: Sequence[str] | None = None,
        tags: Sequence[str] | None = None,
        categories: Sequence[str] | None = None,
        since: str | None = None,
        path: str | None = None,
        identifier: str | None = None,
        valid_at: str | None = None,
        valid_overlaps: str | None = None,
        time_kind: Literal["effective", "valid", "occurred", "due", "mentioned"] | None = None,
        max_tokens: int = 1500,
        format: Literal["text", "toon"] = "text",
    ) -> Recalled:
        """Call this before a task: the best current passages and facts for it, cited, within max_tokens.
        It takes bm_search's filters.

        Args:
            query: The task or question.
            project: Project name. Optional when there is only one.
            valid_at: What held on this day or month, not today.
        """
        return cast("Recalled", await self._call_tool("recall", locals()))

    async def search(
        self,
        query: str = "",
        *,
        project: str | None = None,
        projects: Sequence[str] | None = None,
        all_projects: bool = False,
        filters: Mapping[str, Any] | None = None,
        note_types: Sequence[str] | None = None,
        tags: Sequence[str] | None = None,
        categories: Sequence[str] | None = None,
        since: str | None = None,
        path: str | None = None,
        identifier: str | None = None,
        valid_at: str | None = None,
        valid_overlaps: str | None = None,
        time_kind: Literal["effective", "valid", "occurred", "due", "mentioned"] | None = None,
        page: int = 1,
        page_size: int = 10,
        mode: Literal["hybrid", "text", "semantic", "title", "permalink"] = "hybrid",
        items: Literal["notes", "passages", "observations", "relations", "tasks"] = "notes",
        lines: int | None = None,
        max_matches: int = 10,
        compact: bool = False,
        min_similarity: float | None = None,
        strict: bool = False,
        explain: bool = False,
    ) -> Hits:
        """Find passages by keyword and meaning. Each has a citation of its lines, which bm_read takes.

        Args:
            query: A question, or words with "phrase", prefix*, AND, OR, NOT, tag:x. Empty lists notes.
            project: Project name. Optional when there is only one.
            filters: On frontmatter, and on a fact's source and trust: {"status": "open", "rows":
                {"$gte": 9}}. Also $gt $lt $lte $between $in $contains $exists $ne $or.
            tags: Has all of these.
            categories: Only observations in one of these.
            since: Only what changed since: 7d, 2 weeks, yesterday or a date.
            path: Only this folder.
            identifier: Only this note.
            valid_at: Only dated facts and notes that held on this day or month.
            valid_overlaps: Or in a range: [2026-03-01,2026-04-01)
            items: notes: each once, with its best passage.
            lines: Return matching lines, with this many around each.
            max_matches: With lines: the most for each note.
            compact: Citations without text.
            strict: Only results that hold every word.
        """
        return cast("Hits", await self._call_tool("search", locals()))

    async def read(
        self,
        identifier: str,
        *,
        project: str | None = None,
        section: str | None = None,
        start_line: int | None = None,
        end_line: int | None = None,
        max_tokens: int | None = None,
        include_frontmatter: bool = True,
        include_content: bool = True,
        version: int | None = None,
    ) -> Note:
        """Read a note, a section, some lines or an image.

        Args:
            identifier: A note's path, permalink, title, id or memory:// URL. A citation reads its
                lines.
            project: Project name. Optional when there is only one.
            section: Only the text under this heading.
            version: An earlier version, counted from 1.
        """
        return cast("Note", await self._call_tool("read", locals()))

    async def remember(
        self,
        text: str,
        *,
        project: str | None = None,
        request_id: str | None = None,
        identifier: str | None = None,
        category: str | None = None,
        tags: Sequence[str] | None = None,
        supersedes: str | None = None,
        valid_from: str | None = None,
        ttl: str | None = None,
        source: Literal["user", "agent", "external", "system"] | None = None,
        trust: float | None = None,
    ) -> Remembered:
        """Store one fact. A repeat reinforces it, and facts that may conflict come back for you to decide.
        bm_delete forgets one by its id.

        Args:
            text: One statement that stands by itself.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            identifier: The note for it; left out, today's inbox. A fact's id corrects that fact.
            category: Such as decision or preference.
            supersedes: The id of a fact that this one ends. It is kept as history.
            valid_from: A date; left out, today.
            ttl: How long it holds: 7d, 3 months.
            trust: 0 to 1.
        """
        return cast("Remembered", await self._call_tool("remember", locals()))

    async def write(
        self,
        content: str,
        *,
        project: str | None = None,
        request_id: str | None = None,
        expected_checksum: str | None = None,
        title: str | None = None,
        directory: str | None = None,
        identifier: str | None = None,
        note_type: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        overwrite: bool = False,
        image: str | None = None,
        image_path: str | None = None,
    ) -> NewNote:
        """Create a Markdown note. Record a fact as `- [category] text #tag`, and link notes with [[Title]]
        or `- relation_type [[Title]]`.

        Args:
            content: Markdown. It may start with its own frontmatter.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            expected_checksum: Refuse unless the note still has this checksum.
            directory: The folder for a new note; the root when left out.
            identifier: Instead of title and directory: a note or a new path.
            metadata: More frontmatter properties.
            overwrite: Replace the body and the given properties of an existing note.
            image: An image to store, as base64 or an upload's checksum. content is its caption.
            image_path: Or an image file on the client's machine.
        """
        return cast("NewNote", await self._call_tool("write", locals()))

    async def edit(
        self,
        identifier: str,
        command: Literal[
            "append",
            "prepend",
            "find_replace",
            "replace_section",
            "insert_before_section",
            "insert_after_section",
            "set_metadata",
        ],
        content: str | None = None,
        *,
        project: str | None = None,
        request_id: str | None = None,
        expected_checksum: str | None = None,
        section: str | None = None,
        find_text: str | None = None,
        expected_replacements: int = 1,
        replace_subsections: bool = True,
        metadata: Mapping[str, Any] | None = None,
    ) -> Written:
        """Change part of a note and leave the rest as it is. Append and prepend create a missing note when
        given a path.

        Args:
            identifier: A note's path, permalink, title, id or memory:// URL.
            content: The new text.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            expected_checksum: Refuse unless the note still has this checksum.
            section: A heading. Append and prepend also take one.
            find_text: Literal text, for find_replace.
            metadata: Properties to set; null removes one.
        """
        return cast("Written", await self._call_tool("edit", locals()))

    async def move(
        self,
        identifier: str | None = None,
        *,
        destination: str,
        project: str | None = None,
        request_id: str | None = None,
        expected_checksum: str | None = None,
        path: str | None = None,
    ) -> Moved:
        """Move or rename a note, file or folder, and repair the links to and from it.

        Args:
            identifier: A note's path, permalink, title, id or memory:// URL.
            destination: The new path, or a folder ending in /.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            expected_checksum: Refuse unless the note still has this checksum.
            path: Instead of identifier: the exact path of a file or folder.
        """
        return cast("Moved", await self._call_tool("move", locals()))

    async def delete(
        self,
        identifier: str | None = None,
        *,
        project: str | None = None,
        request_id: str | None = None,
        expected_checksum: str | None = None,
        path: str | None = None,
        recursive: bool = False,
    ) -> Deleted:
        """Delete a note, file or folder, or one fact by its id. bm_history can restore it.

        Args:
            identifier: A note's path, permalink, title, id or memory:// URL.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            expected_checksum: Refuse unless the note still has this checksum.
            path: Instead of identifier: the exact path of a file or folder.
            recursive: Needed to delete a folder.
        """
        return cast("Deleted", await self._call_tool("delete", locals()))

    async def list(
        self,
        path: str = "",
        *,
        project: str | None = None,
        page: int = 1,
        page_size: int = 50,
        glob: str | None = None,
        sort: Literal["title_asc", "title_desc", "updated_asc", "updated_desc"] = "title_asc",
    ) -> Listing:
        """List a folder's subfolders and files.

        Args:
            path: A folder; the root when left out.
            project: Project name. Optional when there is only one.
            glob: Such as *.md, or **/*.md to look in subfolders too.
        """
        return cast("Listing", await self._call_tool("list", locals()))

    async def find(
        self,
        path: str = "",
        *,
        project: str | None = None,
        page: int = 1,
        page_size: int = 50,
        name: str | None = None,
        filters: Mapping[str, Any] | None = None,
        fields: Sequence[str] | None = None,
        depth: int | None = None,
    ) -> FoundFiles:
        """Find notes by folder, name or frontmatter, without searching their text.

        Args:
            path: The folder to look beneath; the root when left out.
            project: Project name. Optional when there is only one.
            name: A glob on the file name or title, such as *.md.
            filters: On frontmatter, and on a fact's source and trust: {"status": "open", "rows":
                {"$gte": 9}}. Also $gt $lt $lte $between $in $contains $exists $ne $or.
            fields: Properties to return.
            depth: 1 is the folder itself; any depth when left out.
        """
        return cast("FoundFiles", await self._call_tool("find", locals()))

    async def context(
        self,
        identifier: str,
        *,
        project: str | None = None,
        page: int = 1,
        page_size: int = 10,
        depth: int = 1,
        since: str | None = None,
        max_related: int = 10,
        compact: bool = False,
    ) -> Contexts:
        """Get a note's observations, its links both ways and the notes around it, to pick up a topic.

        Args:
            identifier: A note, or a glob such as decisions/*.
            project: Project name. Optional when there is only one.
            depth: How many links to follow.
            since: Only what changed since: 7d, 2 weeks, yesterday or a date.
            compact: Leave out observations.
        """
        return cast("Contexts", await self._call_tool("context", locals()))

    async def history(
        self,
        identifier: str,
        command: Literal["list", "diff", "restore"] = "list",
        *,
        project: str | None = None,
        request_id: str | None = None,
        expected_checksum: str | None = None,
        page: int = 1,
        page_size: int = 50,
        version: int | None = None,
        to_version: int | None = None,
    ) -> Versions:
        """List, compare or restore a note's versions, across moves and after a deletion.

        Args:
            identifier: A note, present or deleted.
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            expected_checksum: Refuse unless the note still has this checksum.
            version: The one to restore, or to compare with the latest.
            to_version: With diff: instead of the latest.
        """
        return cast("Versions", await self._call_tool("history", locals()))

    async def schema(
        self,
        command: Literal["validate", "infer", "diff"],
        *,
        project: str | None = None,
        page: int = 1,
        page_size: int = 10,
        note_type: str | None = None,
        identifier: str | None = None,
        threshold: float = 0.25,
    ) -> SchemaReport:
        """Check notes against their type's schema (validate), draft a schema note from them to save with
        bm_write (infer), or show where the two differ (diff).

        Args:
            project: Project name. Optional when there is only one.
            identifier: One note, in place of note_type.
            threshold: Least share of notes with a field.
        """
        return cast("SchemaReport", await self._call_tool("schema", locals()))

    async def project(
        self,
        command: Literal["list", "create", "recent"],
        *,
        project: str | None = None,
        request_id: str | None = None,
        page: int = 1,
        page_size: int = 50,
        name: str | None = None,
        path: str | None = None,
        read_only: bool = False,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        set_default: bool = False,
        workspace: str | None = None,
        visibility: Literal["workspace", "private", "shared"] = "workspace",
        since: str = "7d",
        items: Literal["notes", "observations", "relations", "tasks"] = "notes",
    ) -> ProjectResults:
        """List projects, create one, or see which notes changed recently.

        Args:
            project: Project name. Optional when there is only one.
            request_id: Repeat a call with the same id and it is applied once.
            name: The project to create.
            path: A folder on this computer to keep it in.
            read_only: Only index the folder.
            include: Only its files that match.
            set_default: Make it the command line's default.
            visibility: With create: who sees it.
            since: Only what changed since: 7d, 2 weeks, yesterday or a date.
            items: With recent: the changed notes, or these in them.
        """
        return cast("ProjectResults", await self._call_tool("project", locals()))

    async def man(self, page: str | None = None, *, query: str | None = None) -> Manual:
        """The manual: each tool's arguments and reply, and the note format.

        Args:
            page: A tool or topic; left out, the index.
            query: Words to look for in all pages.
        """
        return cast("Manual", await self._call_tool("man", locals()))

    async def project_delete(
        self, name: str, *, workspace: str | None = None, delete_notes: bool = False
    ) -> Done:
        """Remove a project and all its history, for good. Only when a person has asked for it.

        Args:
            workspace: Left out, the caller's usual one.
            delete_notes: Needed when no bound folder keeps the notes.
        """
        return cast("Done", await self._call_tool("project_delete", locals()))
