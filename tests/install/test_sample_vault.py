from devtools.demo import SAMPLE_VAULT
from scrubjay.notes.document import parse_note
from scrubjay.notes.links import find_links
from scrubjay.notes.names import link_keys, names_of


def test_every_link_in_the_sample_vault_resolves():
    names, links = set(), []
    for file in SAMPLE_VAULT.rglob("*.md"):
        path, text = file.relative_to(SAMPLE_VAULT).as_posix(), file.read_text(encoding="utf-8")
        head = parse_note(path, text).head
        names |= {key for key, _ in names_of("sample", path, head)}
        links += [(path, link.target, link_keys(path, link)) for link in find_links(text, head)]
    assert links
    unresolved = [
        (path, target) for path, target, keys in links if not (keys and {keys.key, keys.near_key} & names)
    ]
    assert unresolved == []
