"""How far a query has been collected.

Pages come newest first, so a run walks back from the present to the last run's newest post: a sweep. The cursor
moves only when a sweep ends. One that was interrupted goes on below its oldest post.
"""

import uuid
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from lexcomp.collect.search import Page


class Gap(BaseModel):
    """Posts between these ids, if there were any, left the search window before they were collected."""

    after_id: int | None
    before_id: int | None  # unset until a later post is collected
    noticed: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))


class Cursor(BaseModel):
    query: str
    series: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])  # a lost cursor then overwrites no page
    pages: int = 0
    since_id: int | None = None  # everything up to this post is collected or in `gaps`
    stale: bool = False  # the service refuses `since_id`
    newest_id: int | None = None  # of the unfinished sweep
    oldest_id: int | None = None
    gaps: list[Gap] = []

    @property
    def next_page(self) -> str:
        return f"posts-{self.series}-{self.pages + 1:08}.jsonl"

    def position(self) -> dict[str, str]:
        """The bounds of what is still to collect, as a request gives them."""
        bounds = {"since_id": None if self.stale else self.since_id, "until_id": self.oldest_id}
        return {name: str(value) for name, value in bounds.items() if value is not None}

    def unseen(self, page: Page) -> Page:
        """The page without posts that are already stored. One that reaches them is the last of its sweep."""
        posts = page.get("data", [])
        new = [post for post in posts if int(post["id"]) > (self.since_id or 0)]
        return page if len(new) == len(posts) else page | {"data": new, "meta": {"result_count": len(new)}}

    def advance(self, page: Page) -> None:
        """Take account of a page that is safely stored."""
        if ids := [int(post["id"]) for post in page.get("data", [])]:
            self.pages += 1
            self.newest_id = self.newest_id or max(ids)
            self.oldest_id = min(ids)
            if self.stale:
                self.gaps[-1].before_id = self.oldest_id
        if not page["meta"].get("next_token"):
            self._end_sweep()

    def give_up(self, bound: str) -> None:
        """Record the gap that a bound outside the search window leaves."""
        if not self.stale:
            self.gaps.append(Gap(after_id=self.since_id, before_id=self.oldest_id))
        self.stale = True
        if bound == "until_id":
            self._end_sweep()

    def _end_sweep(self) -> None:
        if self.newest_id:
            self.since_id, self.stale = self.newest_id, False
        self.newest_id = self.oldest_id = None
