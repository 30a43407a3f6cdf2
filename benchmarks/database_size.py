"""PostgreSQL's bytes an episode, with its vector, journal entry, facts and follow-ups. Takes the path of LoCoMo."""

import sys
import tempfile
from pathlib import Path

from tests.support.postgres import Postgres
from tests.support.servers import ThreadServer

from everwhen import Client
from everwhen.evaluation.locomo import read_conversations
from everwhen.models import EmbedderLoader, EmbedderSpec


def sizes(server: ThreadServer) -> dict[str, int]:
    """By table, with its indexes and its dead rows."""
    return dict(server.sql("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"))


def main() -> None:
    conversations = read_conversations(Path(sys.argv[1]))
    texts = [turn.text for conversation in conversations for turn in conversation.turns]
    loader, postgres = EmbedderLoader(EmbedderSpec()), Postgres()
    try:
        loader.start()
        if loader.wait(None) is None:
            sys.exit(loader.problem)
        with tempfile.TemporaryDirectory() as folder:
            server = ThreadServer(loader, ["ingest"], data=folder, database_url=postgres.new_database())
            before = sizes(server)
            with Client(server.address) as client:
                for number, conversation in enumerate(conversations):
                    memory = client.space(f"space-{number}")
                    memory.add_episodes(conversation.turns)
                    memory.settle(follow_ups=True)
            growth = {table: (size - before[table]) / len(texts) for table, size in sizes(server).items()}
            server.stop()
    finally:
        postgres.remove()
    print(f"{len(texts):,} episodes of {sum(map(len, texts)) / len(texts):.0f} characters on average")
    for table, size in sorted(growth.items(), key=lambda entry: -entry[1]):
        if size:
            print(f"{table}: {size:,.0f} bytes an episode")
    print(f"in all: {sum(growth.values()):,.0f} bytes an episode")


if __name__ == "__main__":
    main()
