"""The gRPC server: binding services, admitting calls, and turning errors into statuses."""
