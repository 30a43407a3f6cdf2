"""How the gateway, the worker and the services choose among the replicas of a service."""
