"""Probes, metrics, traces, logs, dashboards and alerts."""
