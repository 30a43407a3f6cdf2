"""A consolidation service that does no work, for tests of the order of calls and of what follows a failure."""

from everwhen_client.v1 import consolidation_pb2 as pb

STEPS = [pb.STEP_CONDENSE, pb.STEP_RATE, pb.STEP_CHECK, pb.STEP_RETAIN, pb.STEP_SUMMARISE]


class Scripted:
    """A relay's interceptor. A space's run has the space's id. `before(request)` may wait, or raise a `Refusal`."""

    def __init__(self):
        self.due = []
        self.spaces_a_page = 100
        self.pages_of = {}
        self.before = lambda request: None
        self.open, self.most_open = set(), 0
        self.finished = {}

    def __call__(self, request, forward):
        self.before(request)
        match request:
            case pb.ListDueSpacesRequest():
                first = int(request.page_token or 0)
                end = first + self.spaces_a_page
                token = str(end) if end < len(self.due) else ""
                return pb.ListDueSpacesResponse(space_uids=self.due[first:end], next_page_token=token)
            case pb.StartRunRequest():
                self.open.add(request.space_uid)
                self.most_open = max(self.most_open, len(self.open))
                return pb.StartRunResponse(run=pb.Run(id=request.space_uid))
            case pb.RunStepRequest():
                following = int(request.page_token or 0) + 1
                token = str(following) if following < self.pages_of.get(request.step, 1) else ""
                return pb.RunStepResponse(change_count=1, next_page_token=token)
            case pb.FinishRunRequest():
                self.open.discard(request.run_id)
                self.finished.setdefault(request.run_id, request.failure)
                return pb.FinishRunResponse(run=pb.Run(id=request.run_id))
