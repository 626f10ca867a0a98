"""A tiny CLIP model with random weights: it shows that the parts fit, and nothing of a real one's quality."""

import sqlite3
from base64 import b64encode
from contextlib import closing

import pytest

from scrubjay.api.forgetting import COLLECT, PURGE
from scrubjay.api.health import REINDEX
from tests.support.images import opened, picture
from tests.support.waiting import wait_until
from tests.teams.team import Team

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]

IMAGES = {
    f"{folder}/{n}.png": picture(colour)
    for n, (folder, colour) in enumerate([("a", "red"), ("a", "blue"), ("b", "yellow"), ("b", "black")])
}
QUERY = "zebra"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """The model's folder, and the cosine that it gives each image for the query."""
    import torch
    from sentence_transformers import SentenceTransformer
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import CLIPConfig, CLIPImageProcessorPil, CLIPModel, CLIPProcessor, CLIPTokenizer

    folder, letters = tmp_path_factory.mktemp("clip"), sorted(ByteLevel.alphabet())
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    tokenizer = CLIPTokenizer({token: n for n, token in enumerate(tokens)}, [], model_max_length=77)
    tiny = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"bos_token_id": len(tokens) - 2, "eos_token_id": len(tokens) - 1}
    torch.manual_seed(1)
    config = CLIPConfig(
        text_config=tiny | ends | {"vocab_size": len(tokens)},
        vision_config=tiny | {"image_size": 32, "patch_size": 16},
        projection_dim=16,
    )
    CLIPModel(config).save_pretrained(folder)
    CLIPProcessor(CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32), tokenizer).save_pretrained(
        folder
    )
    model = SentenceTransformer(str(folder))
    asked = model.encode(QUERY, normalize_embeddings=True)
    cosines = {
        path: float(model.encode(opened(data), normalize_embeddings=True) @ asked)
        for path, data in IMAGES.items()
    }
    return folder, dict(sorted(cosines.items(), key=lambda each: -each[1]))


def seen(hits):
    return {hit["file_path"]: hit["signals"]["image"] for hit in hits if "image" in hit["signals"]}


def image_vectors(product):
    with closing(sqlite3.connect(product.home / "data" / "catalog.db")) as catalog:
        return catalog.execute("select count(*) from embeddings where length(text_hash) = 64").fetchone()[0]


def test_images_are_found_by_sight_beside_text(new_home, clip):
    folder, cosines = clip
    (best, _), (second, _), (third, above), (_, below) = cosines.items()
    product = new_home()
    project = product.new_project()
    project.put(IMAGES | {"a/cut.png": picture()[:-30], "Zoo.md": "The zebra is fed at noon.\n"})
    project.settle()
    assert image_vectors(product) == 0
    product.close()
    product.env |= {
        "SCRUBJAY_IMAGE_MODEL": str(folder),
        "SCRUBJAY_IMAGE_MIN_SIMILARITY": str((above + below) / 2),
    }

    def search(query=QUERY, **more):
        return project.call("search", query=query, explain=True, **more)["results"]

    # Images from before it was switched on are encoded too, and a damaged one stops nothing.
    search()
    wait_until(lambda: image_vectors(product) == 5, 300)
    hits = search()
    assert seen(hits) == pytest.approx({path: cosines[path] for path in (best, second, third)}, abs=1e-3)
    assert "Zoo.md" in [hit["file_path"] for hit in hits[:4]]
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert len({hit["file_path"] for hit in hits}) == len(hits)
    assert [search(page=n + 1, page_size=1)[0] for n in range(4)] == hits[:4]
    assert f"image: {best}" in project.text("recall", query=QUERY)
    assert seen(search(mode="text")) == seen(search(strict=True)) == seen(search(tags=["none"])) == {}
    assert project.call("search", query="zebra stripes " * 60)["warnings"] == []

    caption = project.call(
        "write", title="Stripes", content="A zebra.", image=b64encode(IMAGES[best]).decode()
    )
    project.settle()
    hits = search()
    assert (hits[0]["file_path"], hits[0]["images"]) == (caption["file_path"], [best])
    assert set(seen(hits)) == {caption["file_path"], second, third}

    product.rest(COLLECT, project=project.id)
    assert image_vectors(product) == 5
    product.rest(PURGE, project=project.id, identifier=second)
    assert image_vectors(product) == 4
    product.rest(REINDEX, project=project.id, embeddings=True)
    wait_until(lambda: third in seen(search()) and image_vectors(product) == 4)

    with closing(Team(product)) as team:
        team.project("notes", {"a/1.png": IMAGES[best], "b/2.png": IMAGES[third]})
        wait_until(lambda: image_vectors(product) == 6)
        found = team.key(folders=["b"]).call("search", query=QUERY, explain=True)
        assert list(seen(found["results"])) == ["b/2.png"]
        assert "a/1.png" not in str(found)
