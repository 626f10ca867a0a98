"""Every way in but a key: the issuer's tokens, and browsers' sessions. The forms are in `web`."""
