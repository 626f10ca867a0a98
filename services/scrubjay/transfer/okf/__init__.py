"""Open Knowledge Format 0.2: writing a project as a bundle, and checking any bundle."""
