"""Asks the graph service which facts lie near the entities that a query names."""

import asyncio

from everwhen.hosting.api import messages
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.routing.peers import Peer
from everwhen.retrieval.query import Link, Query
from everwhen_client.errors import EverwhenError
from everwhen_client.v1 import core_pb2
from everwhen_client.v1 import graph_pb2 as pb

_SECONDS = 2.0
_QUERY_CHARACTERS = 1000


async def linked(graph: Peer, query: Query, caller: Caller) -> tuple[list[Link], list[core_pb2.Notice]]:
    """In the core's terms. Without the graph, a search goes on and says so."""
    wanted = "graph" not in query.disabled and (not query.kinds or "fact" in query.kinds) and query.text.strip()
    spaces = {number: space for number, space in enumerate(query.at.spaces) if space.has_edges and wanted}
    requests = (
        pb.WeighFactsRequest(
            space=space.name,
            query=query.text[:_QUERY_CHARACTERS],
            valid_at=messages.timestamp(query.at.valid_at),
            known_at=messages.timestamp(min(query.at.known_at, space.clock)),
        )
        for space in spaces.values()
    )
    try:
        responses = await asyncio.gather(
            *(graph.call(each, pb.WeighFactsResponse, caller, _SECONDS) for each in requests)
        )
    except EverwhenError as error:
        return [], [core_pb2.Notice(missing="graph", message=f"Linked facts got no bonus: {error}.")]
    weighed = ((number, fact) for number, response in zip(spaces, responses, strict=True) for fact in response.facts)
    return [(number, fact.revision, fact.via or None, fact.weight) for number, fact in weighed], []
