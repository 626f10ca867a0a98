"""Failures inside the services. Callers see `api.errors.Refusal` instead."""


class Unavailable(Exception):
    """A store or service cannot be used right now. The work is not at fault, so it is tried again."""
