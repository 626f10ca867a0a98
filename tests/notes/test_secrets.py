import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.notes.document import parse_note
from scrubjay.notes.masked import mask_names, mask_note
from scrubjay.notes.paths import default_permalink, file_name_for
from scrubjay.notes.secrets import MASK, find_secrets, mask
from tests.support.secrets import KEY_LINES, SAMPLES, TOKEN, key_block, noise

RANDOM = noise(28) + "7q"
UUID = "123e4567-e89b-42d3-a456-426614174000"
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


@pytest.mark.parametrize(("kind", "line", "secret"), SAMPLES, ids=[kind for kind, *_ in SAMPLES])
def test_each_kind_is_found_with_its_line_and_span(kind, line, secret):
    text = f"İ one\r\ntwo\rthree\n{line.format(secret)}\r\nfive"
    [found] = find_secrets(text)
    assert (found.kind, found.line, text[found.start : found.end]) == (kind, 4, secret)
    assert mask(text) == text.replace(secret, MASK)


@pytest.mark.parametrize(
    "line",
    [
        "`@`",
        "**@**",
        "_@_",
        '"a\\n@\\n"',
        "https://a.example/?q=x%20@&b=1",
        "密钥是@。",
        "| a | @ |",
        "KEY_@",
    ],
)
def test_a_token_is_found_whatever_surrounds_it(line):
    assert mask(line.replace("@", TOKEN)) == line.replace("@", MASK)


def test_a_token_is_found_through_markdown_escapes():
    assert mask(f"a\\_b {TOKEN} c\\_d".replace("p_", "p\\_")) == f"a\\_b {MASK} c\\_d"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        *((line, RANDOM) for line in ('{"apiKey":"@","a":1}', r"{\"token\": \"@\"}", "client_secret: '@'")),
        *(
            (line, RANDOM)
            for line in ("**API key:** `@`", "| Token | @ |", "run --api-key @ now", "MAPS_KEY=@")
        ),
        *((line, RANDOM) for line in ("[a](https://a.example/?access_token=@), b", "?a=1&key=@&b=2")),
        *((line, RANDOM) for line in ('env["SECRET_KEY"] = "@"', "token := @", "[token:: @]", "Bearer @.")),
        ("Server=db;Password=@;Database=a", "Kale4ever"),
        ("- [password] @ (staging)", "Kale4ever!"),
        ("The wifi password is @.", "Kale4ever"),
        ("**Password**: **@**", "k@le&leek"),
        ("Staging password: password: @", "Kale4ever"),
        ("DB_PASS=@", "swordfish"),
        ("PGPASSWORD=@ psql", "swordfish"),
        ('password = "@"', "correct horse battery staple"),
        ("passphrase: @", "correct-horse-battery-staple"),
        ("{password: @, user: app}", "Password123"),
        ("curl -s -u app:@ https://a.example", "kale"),
        ("Authorization: Basic @", "YXBwOmth" + "bGU0ZXZlcg=="),
        ("api_key: @", UUID),
    ],
)
def test_a_labelled_value_is_masked_and_nothing_around_it(line, value):
    assert mask(line.replace("@", value)) == line.replace("@", MASK)


def test_a_password_in_an_address_may_hold_an_at_sign():
    assert mask("redis:" + "//:p@ss#1@cache:6379/0") == f"redis://:{MASK}@cache:6379/0"


@pytest.mark.parametrize(
    "text",
    [
        f"commit {COMMIT}, id: {UUID}, sha256: {COMMIT}{COMMIT[:24]}, key: {UUID}",
        f"cache_key = {COMMIT}; next_page_token: {RANDOM}; PUBLIC_KEY={RANDOM}; monkey: {RANDOM}",
        *("password: see the vault", "Password: required.", "password: 1Password", "password: ********"),
        *("The password is rotated monthly.", "password: 2026-06-01", "password: argon2id", "bypass: v2.1.0"),
        *(
            '"password": "Enter your password"',
            "password: [[Vault 2]]",
            "password: changeme",
            "PWD=/srv/app2",
        ),
        *(
            "token: $TOKEN",
            "password=${DB_PASSWORD_2}",
            "password: {{ db.password2 }}",
            "api_key: <your-key>",
        ),
        *("API_KEY=YOUR_API_KEY_HERE", "api_key = settings.OPENAI_API_KEY", "token = get_token_v2(user)"),
        *('password = os.environ["DB_PASSWORD"]', "password: Optional[str]", "secret: prod-db-credentials-2"),
        *("token: https://a.example/tokens/12", "password: op://team/db2/password", "max_token: 4096"),
        *("Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "bearer authentication/tokens"),
        *(
            "postgres://user:password@db/a",
            "https://app:${PASS}@a.example",
            "http://a.example:80?to=me@b.example",
        ),
        *("sk-learn-is-a-library-for-machine-learning", "task-" + RANDOM, "gh" + "p_" + "x" * 36),
        "https://a.example/s/how-we-moved-all-of-our-queues-to-postgres1",
        "It starts with {} and ends with {}.".format(*key_block()[:: len(KEY_LINES) + 1]),
        "\n".join(key_block()).replace("PRIVATE", "PUBLIC"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_no_secret_stays(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("prefix", ["", "    ", "> > ", "# "])
@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize(
    "block",
    [
        key_block("OPENSSH PRIVATE"),
        key_block(headers=["Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{COMMIT[:32].upper()}", ""]),
        key_block("PGP PRIVATE", ["Version: GnuPG v2", ""], " BLOCK"),
    ],
    ids=["openssh", "encrypted", "pgp"],
)
def test_a_private_key_loses_its_data_and_keeps_its_lines(block, closed, prefix, newline):
    def note(lines):
        return newline.join(
            [*(prefix + line for line in (lines if closed else lines[:-1])), "", "Afterwards"]
        )

    assert mask(note(block)) == note([MASK if line in KEY_LINES else line for line in block])
    assert [secret.kind for secret in find_secrets(note(block))] == ["private-key"]


@pytest.mark.parametrize("lines", [key_block("PRIVATE"), key_block("PRIVATE")[:-1]], ids=["closed", "open"])
def test_a_key_in_a_json_string_leaves_valid_json(lines):
    masked = json.loads(mask(json.dumps({"private_key": "\n".join([*lines, ""]), "client": "app"})))
    assert masked == {"private_key": "\n".join([lines[0], MASK, *lines[6:], ""]), "client": "app"}


@pytest.mark.parametrize("joint", [" ", "<br>", '\\n" +\n  "', "\n12:00:01 INFO "])
def test_a_key_is_masked_however_its_lines_are_joined(joint):
    masked = mask(joint.join(key_block()))
    assert not any(line.rstrip("=") in masked for line in KEY_LINES)


def test_a_masked_note_keeps_its_structure():
    key = "".join(f"  {line}\n" for line in key_block())
    note = parse_note(
        "Note.md",
        mask(
            f"---\na: {TOKEN}\nb: ['{TOKEN}', c]\npassword: 'it''s4me'\npem: |\n{key}type: guide\n---\n"
            f"- {TOKEN} #{TOKEN}\n- [fact] {TOKEN} and {TOKEN} #kept\n"
        ),
    )
    properties = note.head.properties
    assert [properties[key] for key in ("a", "b", "password", "type")] == [MASK, [MASK, "c"], MASK, "guide"]
    assert [(each.category, each.tags, each.line) for each in note.observations] == [("fact", ["kept"], 16)]
    assert note.passages[-1].plain == f"[fact] {MASK} and {MASK} #kept"
    assert note.relations == []


@pytest.mark.parametrize("secret", [TOKEN, "password: Kale4ever"], ids=["token", "password"])
def test_names_made_from_a_secret_title_are_masked_with_it(secret):
    title = f"Use {secret}"
    path = f"ops/{file_name_for(title)}"
    permalink = default_permalink("main", path)
    assert mask_names(path, title, permalink) == (f"ops/{file_name_for(mask(title))}", mask(title), MASK)
    masked = mask_note(path, f'---\ntitle: "{title}"\npermalink: {permalink}\n---\nBody')
    assert masked.text == f'---\ntitle: "{mask(title)}"\npermalink: {MASK}\n---\nBody'


def test_other_names_stay():
    assert mask_names("ops/Keys.md", "Keys", "main/keys") == ("ops/Keys.md", "Keys", "main/keys")
    assert mask_note("Keys.md", f"---\npermalink: a\n---\n{TOKEN}").text == f"---\npermalink: a\n---\n{MASK}"


PIECES = [*(line.format(secret) for _, line, secret in SAMPLES), *key_block(), TOKEN, RANDOM, MASK]
PIECES += ["\n", "\r\n", "\r", " ", "\\n", "\\_", '"', "'", "`", "> ", "=", "password: ", "token=", "é"]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_keeps_every_line_break_and_is_idempotent(text):
    masked = mask(text)
    assert re.findall(r"\r\n?|\n", masked) == re.findall(r"\r\n?|\n", text)
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "unit",
    ["token=", "-eyJ", "://a:", "sk-a-", 'secret="\\', "bearer ", "curl ", key_block()[0], "a", "\\"],
    ids=str,
)
def test_text_made_of_a_secrets_opening_is_read_to_its_end(unit):
    """Quadratic work on this much would outlast the suite's time limit."""
    text = f"{key_block()[0]}{unit * (400_000 // len(unit))}.\n\n{TOKEN}"
    assert mask(text).endswith(f"\n\n{MASK}")
