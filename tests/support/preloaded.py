"""What the processes of `forking` find loaded. Not `everwhen.cli`, whose consoles read the environment on import."""

import gc
from importlib import import_module

gc.disable()
for name in (
    "pytest",  # `multiprocessing` imports the main module again in each child.
    "typer",
    "rich.progress",
    "openai.resources.embeddings",
    "temporalio.client",
    "temporalio.worker",
    "sqlalchemy.dialects.postgresql.asyncpg",
    "asyncpg",
    "everwhen_client",
    "everwhen.server.process",
):
    import_module(name)
gc.freeze()
gc.enable()
