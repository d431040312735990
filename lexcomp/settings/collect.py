"""Settings for `lexcomp collect`."""

from typing import Literal

from pydantic import Field

from lexcomp.settings.section import Section


class Collect(Section):
    base_url: str = Field("https://api.x.com", description="Where the X API is.")
    token_variable: str = Field("X_BEARER_TOKEN", description="The environment variable with the bearer token.")
    max_posts: int = Field(1000, ge=10, description="The most posts read in one run. Each read costs money.")
    page_size: int = Field(100, ge=10, le=100, description="Posts asked for in one request.")
    spelling: Literal["tweet", "post"] = Field("tweet", description="Ask for `tweet.fields` or for `post.fields`.")
    retries: int = Field(5, ge=0, description="Further tries after a rate limit, a 5xx reply or a lost connection.")
    max_wait: float = Field(960, ge=0, description="The longest wait for a rate limit to pass, in seconds.")
