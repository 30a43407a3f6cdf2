"""Stores what `importers` reads, through the public client.

`loader` sends records in batches, as `drafts` and `blocks` translate them, and counts them in a `report`. `follower`
does so for the new lines of logs. The `registry` names those that the local server follows in the `background`.
"""
