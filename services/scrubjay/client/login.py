"""The login that `cloud login` saves in the home, which all of that home's processes share."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from scrubjay.api.addresses import is_confidential
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home, replace_privately
from scrubjay.client.sockets import Server
from scrubjay.client.tokens import Tokens

LOG_IN = "Run `scrubjay cloud login URL`."
_LOCK_SECONDS = 60
_PAUSE_IN_OUTAGE_SECONDS = 10


@dataclass(frozen=True)
class Login:
    """Holds either a key or tokens. They are sent to `url` and nowhere else."""

    url: str
    key: str = field(default="", repr=False)
    tokens: Tokens | None = None
    workspace: str = ""
    allow_http: bool = False

    @property
    def bearer(self) -> str:
        return self.tokens.access if self.tokens else self.key

    def require_privacy(self) -> None:
        if not (self.allow_http or is_confidential(self.url)):
            raise Refusal(
                Code.INVALID_ARGUMENT,
                f"{self.url} is not https, so the network could read your key. "
                "Use https, or log in with --key --allow-http.",
            )


def saved_login(home: Home) -> Login | None:
    try:
        saved = json.loads(home.login_file.read_text())
        return Login(**saved | {"tokens": saved.get("tokens") and Tokens(**saved["tokens"])})
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise home.unusable(error) from None
    except (ValueError, TypeError, AttributeError):
        raise Refusal(Code.INVALID_ARGUMENT, f"{home.login_file} is damaged. {LOG_IN}") from None


def save_login(home: Home, login: Login) -> None:
    with _locked(home):
        _write(home, login)


def forget_login(home: Home) -> Login | None:
    """Returns what was saved, if it could be read."""
    with _locked(home):
        try:
            return saved_login(home)
        except Refusal:
            return None
        finally:
            home.login_file.unlink(missing_ok=True)


def save_workspace(home: Home, name: str) -> None:
    with _locked(home):
        if not (login := saved_login(home)):
            raise Refusal(Code.FORBIDDEN, f"You are not logged in. {LOG_IN}")
        _write(home, replace(login, workspace=name))


def server_of(home: Home, login: Login) -> Server:
    """With a token that is good for a while yet."""
    login.require_privacy()
    if login.tokens and time.time() >= login.tokens.renew_at:
        login = _renewed(home, login, rejected=False)
    return Server(login.url, login.bearer, login.workspace, partial(_replace_rejected, home, login))


def _replace_rejected(home: Home, login: Login) -> bool:
    return _renewed(home, login, rejected=True).bearer != login.bearer


def _renewed(home: Home, seen: Login, rejected: bool) -> Login:
    # An issuer that rotates refresh tokens ends the login when it sees one twice.
    with _locked(home):
        login = saved_login(home)
        if login is None or login.url != seen.url:
            raise Refusal(Code.FORBIDDEN, f"You are no longer logged in to {seen.url}. {LOG_IN}")
        tokens = login.tokens
        if tokens is None or tokens.access != seen.bearer or not (rejected or time.time() >= tokens.renew_at):
            return login
        login = replace(login, tokens=_next_tokens(tokens, login.url, rejected))
        _write(home, login)
        return login


def _next_tokens(tokens: Tokens, url: str, rejected: bool) -> Tokens:
    failure = Refusal(Code.FORBIDDEN, "")
    try:
        if tokens.refresh:
            return tokens.refreshed()
    except Refusal as refusal:
        failure = refusal
    is_outage = failure.code == Code.UNAVAILABLE
    if time.time() < tokens.expires_at and not rejected and (is_outage or not tokens.refresh):
        return replace(tokens, renew_at=min(time.time() + _PAUSE_IN_OUTAGE_SECONDS, tokens.expires_at))
    if is_outage:
        raise Refusal(Code.UNAVAILABLE, f"The login cannot be renewed: {failure.message}")
    message = f"Your login to {url} has ended. Run `scrubjay cloud login`. {failure.message}"
    raise Refusal(Code.FORBIDDEN, message.strip())


def _write(home: Home, login: Login) -> None:
    replace_privately(home.login_file, json.dumps(asdict(login)))


@contextmanager
def _locked(home: Home) -> Iterator[None]:
    from filelock import FileLock, Timeout

    home.create()
    try:
        with FileLock(home.login_file.with_suffix(".lock"), timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise Refusal(Code.UNAVAILABLE, "Another process is still renewing the login. Try again.") from None
    except OSError as error:
        raise home.unusable(error) from None
