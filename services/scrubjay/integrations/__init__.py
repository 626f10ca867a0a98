"""Adapters for agent frameworks. Each needs the extra that it names."""
