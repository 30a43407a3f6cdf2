"""What every service needs to run: settings, the data folder, gRPC, authentication, routing and telemetry."""
