"""Made-up communities with planted words."""

import random

import pandas as pd

_OPENINGS = [
    "I think we need",
    "Has anyone seen",
    "You should really try",
    "My friend told me about",
    "We talked about",
]
_THINGS = ["dinner", "weather", "train", "music", "house", "school", "market", "movie", "letter", "holiday"]
_ENDINGS = ["before the weekend.", "again this morning.", "with the others.", "if there is time.", "and it went well."]
PLANTED = {"raiders": ["KJ", "gw2", "zorblat"], "gardeners": ["NPK", "mulchy"], "cyclists": ["FTP", "bonkish"]}


def posts(each=300):
    draw, rows = random.Random(0), []
    for community, planted in PLANTED.items():
        for number in range(each):
            thing = draw.choice(planted if number % 3 == 0 else ["FAQ"] if number % 10 == 1 else _THINGS)
            text = f"{draw.choice(_OPENINGS)} the {thing} near the {draw.choice(_THINGS)} {draw.choice(_ENDINGS)}"
            rows.append((f"{community}{number}", community, f"account_{community}_{number % 40}", text))
    return pd.DataFrame(rows, columns=["id", "community", "author", "text"])


def plus(table, community, texts, author=None):
    """With more posts: by one author, or else each by its own."""
    rows = [(f"more{len(table) + n}", community, author or f"account_{n}", text) for n, text in enumerate(texts)]
    return pd.concat([table, pd.DataFrame(rows, columns=table.columns)], ignore_index=True)
