"""Made-up secrets. They are put together at run time, so that no scanner flags this repository."""

import random
import string

_ALNUM = string.ascii_letters + string.digits
_chance = random.Random(4)


def noise(length, alphabet=_ALNUM):
    return "".join(_chance.choices(alphabet, k=length))


def url_safe(length):
    return f"{noise(9)}_{noise(9)}-{noise(length - 20)}"


KEY_LINES = [f"{noise(30)}+{noise(20)}/{noise(12)}" for _ in range(4)] + [noise(10) + "=="]


def key_block(label="RSA PRIVATE", headers=(), end=""):
    """The lines of a private key."""
    first, last = (f"-----{word} {label} KEY{end}-----" for word in ("BEGIN", "END"))
    return [first, *headers, *KEY_LINES, last]


def _alone(kind, prefix, rest):
    return kind, "Use {} from now on.", prefix + rest


# The kind, a line that holds the secret at `{}`, and the secret.
SAMPLES = [
    _alone("aws-key", "AK" + "IA", noise(16, string.ascii_uppercase + "234567")),
    _alone("github-token", "gh" + "p_", noise(36)),
    _alone("github-token", "github" + "_pat_", f"11{noise(20)}_{noise(59)}"),
    _alone("gitlab-token", "gl" + "pat-", noise(20)),
    _alone("slack-token", "xo" + "xb-", f"{noise(12, string.digits)}-{noise(12, string.digits)}-{noise(24)}"),
    _alone("stripe-key", "sk" + "_live_", noise(24)),
    _alone("openai-key", "sk" + "-", noise(48)),
    _alone("openai-key", "sk" + "-proj-", url_safe(120)),
    _alone("anthropic-key", "sk" + "-ant-api03-", url_safe(95)),
    _alone("google-key", "AI" + "za", url_safe(35)),
    _alone("npm-token", "np" + "m_", noise(36)),
    _alone("pypi-token", "py" + "pi-AgE", url_safe(150)),
    _alone("huggingface-token", "h" + "f_", noise(34, string.ascii_letters)),
    _alone("jwt", "ey" + "J", f"{noise(33)}.eyJ{url_safe(60)}.{url_safe(43)}"),
    _alone("scrubjay-key", "s" + "j_", url_safe(43)),
    ("share-link", "Read https://notes.example/s/{} first.", url_safe(43)),
    ("webhook", "Post to https://hooks.slack" + ".com/services/{}", f"T0123ABCD/B0123ABCD/{noise(24)}"),
    ("webhook", "Post to https://discord.com/api/" + "webhooks/" + "12" * 9 + "/{}", url_safe(68)),
    ("url-password", "Connect to postgres://app:{}@db.example:5432/orders daily.", noise(14)),
    ("authorization", "curl -H 'Authorization: Bearer {}' https://api.example", noise(32)),
    ("password", "password: {}", f"Tr{noise(6)}4&x!"),
    ("credential", "api_key = {}", noise(32, "0123456789abcdef")),
    ("credential", "export AWS_SECRET_ACCESS_KEY={}", f"{noise(13)}/{noise(7)}+{noise(18)}"),
]
TOKEN = SAMPLES[1][2]
