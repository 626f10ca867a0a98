"""Turns the exports of other tools into notes."""
