"""A gRPC server that passes calls on to another, so that a test can watch, hold, alter or fail them."""

from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

from everwhen_client.errors import DOMAIN


class Refusal(Exception):
    """What an interceptor raises to answer as a failing Everwhen server would."""

    def __init__(self, code, reason, message="refused"):
        self.code, self.reason, self.message = grpc.StatusCode[code], reason, message

    def trailers(self):
        status = status_pb2.Status(code=self.code.value[0], message=self.message)
        status.details.add().Pack(error_details_pb2.ErrorInfo(reason=self.reason, domain=DOMAIN))
        return [("grpc-status-details-bin", status.SerializeToString())]


class Relay(grpc.GenericRpcHandler):
    """Set `intercept(request, forward)`. `requests` and `metadata` list what came.

    Without a target, the interceptor has to answer every call.
    """

    def __init__(self, target, credentials=None):
        self.intercept = lambda request, forward: forward(request)
        self.requests, self.metadata = [], []
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.max_reconnect_backoff_ms", 200)]
        self._channel = target and grpc.insecure_channel(target, options)
        self._server = grpc.server(ThreadPoolExecutor(32), [self], options=[("grpc.so_reuseport", 0)])
        if credentials:
            port = self._server.add_secure_port("127.0.0.1:0", credentials)
        else:
            port = self._server.add_insecure_port("127.0.0.1:0")
        self.address = f"127.0.0.1:{port}"
        self._server.start()

    def service(self, details):
        method = descriptor_pool.Default().FindMethodByName(details.method[1:].replace("/", "."))
        request_type, response_type = GetMessageClass(method.input_type), GetMessageClass(method.output_type)

        def forward(request):
            return self._channel.unary_unary(details.method, request_type.SerializeToString, response_type.FromString)(
                request
            )

        def handle(request, context):
            self.requests.append(request)
            self.metadata.append(dict(context.invocation_metadata()))
            try:
                return self.intercept(request, forward)
            except Refusal as refusal:
                context.set_trailing_metadata(refusal.trailers())
                context.abort(refusal.code, refusal.message)
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata() or ())
                context.abort(error.code(), error.details())

        return grpc.unary_unary_rpc_method_handler(handle, request_type.FromString, response_type.SerializeToString)

    def seen(self, kind):
        return [request for request in self.requests if isinstance(request, kind)]

    def stop(self):
        self._server.stop(None).wait()
        if self._channel:
            self._channel.close()
