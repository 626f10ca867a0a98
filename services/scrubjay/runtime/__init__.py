"""What every service runs on: settings, telemetry, bus, blobs, gRPC and the stage worker."""
