"""`lexcomp slang`."""

from typing import Annotated

import typer

from lexcomp.cli.options import Assignments, Configs, Language, Master, Sources, chosen
from lexcomp.settings import resolve

_SHOWN = 40  # communities in the summary


def slang(
    sources: Sources,
    out: Annotated[str, typer.Option("--out", metavar="DIR", help="The results folder or URL.")],
    shift: Annotated[bool, typer.Option("--shift", help="Also fine-tune a language model on each community.")] = False,
    model: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="The masked language model.")] = None,
    glossary: Annotated[str | None, typer.Option(metavar="FILE", help="A CSV of community,term to measure by.")] = None,
    community: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Rank only this community. May be repeated.")
    ] = None,
    language: Language = None,
    config: Configs = None,
    assignments: Assignments = None,
    master: Master = None,
) -> None:
    """Find each community's own words."""
    flags = {"shift": shift, "model": model, "glossary": glossary, "communities": community}
    own = {"slang": {key: value for key, value in flags.items() if value}}
    settings = resolve(chosen(config, assignments, language=language, master=master), own)

    from lexcomp.slang import find

    found = find(sources, out, settings)
    top = found.top(10)
    for name in top.columns[:_SHOWN]:
        print("".join(filter(str.isprintable, name)) + ":", *top[name].dropna())
    if found.words.empty:
        print(f"No word occurs {settings.slang.min_count} times in a community. Lower slang.min_count.")
    if "perplexity_after" in found.communities:
        for row in found.communities.dropna(subset="perplexity_after").itertuples():
            print(f"Perplexity on {row.community!r}: {row.perplexity_before:.1f}, then {row.perplexity_after:.1f}.")
    if found.retrieval is not None and found.retrieval.scorable.any():
        means = found.retrieval.groupby("score", sort=False).average_precision.mean()
        print("Mean average precision:", ", ".join(f"{name} {value:.3f}" for name, value in means.items()))
    if found.dropped:
        print("Left out:", ", ".join(f"{reason} {number:,}" for reason, number in found.dropped.items()))
    if found.rejects is not None:
        print(f"{len(found.rejects):,} records couldn't be read: see rejects.csv.")
    print(*found.notes, f"Results: {found.out}/report.html, words.csv", sep="\n")
