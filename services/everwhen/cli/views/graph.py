"""Entities, and what connects them."""

from everwhen.cli.output import complain, count, local_time, plain, say, say_after, say_notes, show_table
from everwhen.cli.views.facts import show_fact, show_facts
from everwhen_client import Entity, EntityPath, Fact, Link, Profile, Related


def named(entity: Entity) -> str:
    also = f", also {', '.join(entity.aliases)}" if entity.aliases else ""
    return f"{entity.name} ({entity.type}{also})"


def show_related(related: Related, *, ids: bool = True) -> None:
    centre, *others = related.entities
    say(named(centre), "bold")
    if others:
        rows = [(entity.name, entity.type, entity.hops, f"{entity.closeness:.2f}") for entity in others]
        show_table(("Related", "Type", "Hops", "Closeness"), rows, numbers_from=2)
    if related.facts:
        say()
        show_facts(related.facts, ids=ids)
    if related.truncated:
        complain("There is more. --fan-out and --limit show it.", "dim")


def show_path(path: EntityPath, *, ids: bool = True) -> None:
    for entity, step in zip(path.entities, [*path.steps, None], strict=False):
        say(named(entity), "bold")
        if isinstance(step, Fact):
            show_fact(step, "  ", ids=ids)
        elif isinstance(step, Link):
            say(f"  mentioned together{', in ' + ', '.join(step.sources) if ids else ''}", "dim")


def show_profile(profile: Profile) -> None:
    say(named(profile.entity), "bold")
    current = {fact.id for fact in profile.facts}
    for title, facts in (("Facts", profile.facts), ("Earlier", [f for f in profile.timeline if f.id not in current])):
        if facts:
            say(f"\n{title}", "bold")
            show_facts(facts, "  ")
    if profile.mentions:
        say(f"\n{count(len(profile.mentions), 'mention')}", "bold")
    for mention in profile.mentions:
        say_after("  ", plain(mention.excerpt))
        say_notes(4, local_time(mention.occurred_at), mention.episode_id)
    if profile.truncated:
        complain("There is more. --limit shows it.", "dim")
