"""Storing, finding and reading images, through each face."""

import json
import os
from base64 import b64decode, b64encode, encodebytes
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine, select

from devtools.programs import program
from scrubjay.catalog.tables import passages
from scrubjay.client.sdk import Client
from scrubjay.client.toolbox import Toolbox
from scrubjay.search.image_references import MAY_HAVE_IMAGES, embedded_near
from tests.support.images import opened, picture
from tests.teams.team import Team, encoded

RED, BLUE = picture("red"), picture("blue")


def store(project, data=RED, title="Whiteboard", content="The queue feeds three workers.", **more):
    return project.call("write", image=b64encode(data).decode(), title=title, content=content, **more)


def images_found(project, query, **more):
    hits = project.call("search", query=query, mode="text", **more)["results"]
    return {hit["file_path"]: hit["images"] for hit in hits}


def test_an_image_and_its_caption_are_one_commit_and_stay_together(project):
    caption = "---\nowner: ann\n---\n# Flow\n\nOne.\n\nTwo.\n\n## Later\n\nThe queue feeds three workers."
    written = store(project, title="Plan [v2] 50%", directory="shots", content=caption, request_id="once")
    assert (written["file_path"], written["image"]) == ("shots/Plan (v2) 50%.md", "shots/Plan (v2) 50%.png")
    assert (
        store(project, title="Plan [v2] 50%", directory="shots", content=caption, request_id="once")
        == written
    )
    assert len(project.revisions()) == 2
    assert project.stored(written["image"]) == RED
    note = project.call("read", identifier=written["id"], include_frontmatter=False)
    assert (note["frontmatter"]["type"], note["frontmatter"]["owner"]) == ("image", "ann")
    assert note["content"].startswith("![Plan \\[v2\\] 50%](Plan%20%28v2%29%2050%25.png)\n\n# Flow")
    assert images_found(project, "workers") == {written["file_path"]: [written["image"]]}
    project.call("move", path=written["image"], destination="old/flow.png")
    assert images_found(project, "workers") == {written["file_path"]: ["old/flow.png"]}
    project.call("delete", path="old/flow.png")
    assert images_found(project, "workers") == {written["file_path"]: []}


def test_equal_bytes_are_stored_once_and_other_bytes_replace_nothing(project):
    first = store(project, directory="shots")
    assert store(project, title="Again", directory="SHOTS")["image"] == first["image"]
    assert store(project, title="Above")["image"] == first["image"]
    caption = project.stored(first["file_path"])
    store(project, directory="shots", content=caption.decode(), overwrite=True)
    assert project.stored(first["file_path"]).count(b"![") == 1
    replaced = store(project, BLUE, directory="shots", overwrite=True)
    assert (project.stored(first["image"]), project.stored(replaced["image"])) == (RED, BLUE)
    assert images_found(project, "workers") == {
        "Above.md": [first["image"]],
        "shots/Again.md": [first["image"]],
        "shots/Whiteboard.md": [replaced["image"]],
    }
    # Whoever is limited to that folder could not see the first.
    assert store(project, directory="team")["image"] == "team/Whiteboard.png"


@pytest.mark.full
def test_every_face_takes_a_path_and_rest_an_upload(project, tmp_path):
    product, files = project.product, {}
    for name, kind in {"bridge": "PNG", "sdk": "JPEG", "command": "WEBP"}.items():
        files[name] = tmp_path / f"{name}.dat"
        files[name].write_bytes(picture(kind=kind))
    project.call("write", image_path=str(files["bridge"]), content="By the bridge.")
    product.cli("tool", "write", "--image-path", files["command"], "-p", project.name, stdin=b"By command.")
    with Client(product.url, product.key, project=project.name) as client:
        client.write("By the SDK.", image_path=files["sdk"])
        client.write("Uploaded.", title="upload", image=client.upload(project.name, [BLUE]).checksum)
        wrapped = f"data:image/gif;base64,{encodebytes(picture(kind='GIF')).decode()}"
        client.write("", title="url", image=wrapped)
        toolbox = Toolbox(client)
        assert "image_path" not in json.dumps(toolbox.for_openai())
        assert "FORBIDDEN" in toolbox.run("bm_write", {"image_path": str(files["sdk"]), "content": ""}).text
    images = [path for path in project.paths() if not path.endswith(".md")]
    assert images == ["bridge.png", "command.webp", "sdk.jpg", "upload.png", "url.gif"]
    assert project.stored("sdk.jpg") == files["sdk"].read_bytes()


def test_a_refused_image_leaves_nothing(project, tmp_path):
    (tmp_path / "notes.png").write_text("Not a picture.")
    with (tmp_path / "huge.png").open("wb") as huge:
        huge.truncate(21 << 20)
    project.put({"Taken.md": "Here first.\n"})
    for code, cause, given in [
        ("INVALID_ARGUMENT", "image_path", {"image": "./shot.png"}),
        ("INVALID_ARGUMENT", "not a PNG", {"image": ""}),
        ("INVALID_ARGUMENT", "damaged", {"image": b64encode(RED[:-30]).decode()}),
        ("NOT_FOUND", "checksum", {"image": "0" * 64}),
        ("INVALID_ARGUMENT", "notes.png: It is not a PNG", {"image_path": str(tmp_path / "notes.png")}),
        ("NOT_FOUND", "no file", {"image_path": str(tmp_path)}),
        ("TOO_LARGE", "20,971,520", {"image_path": str(tmp_path / "huge.png")}),
        ("INVALID_ARGUMENT", "not both", {"image_path": "a.png", "image": "AAAA"}),
        ("ALREADY_EXISTS", "Taken.md", {"image": b64encode(RED).decode(), "title": "Taken"}),
    ]:
        assert cause in project.refused(code, "write", **{"title": "Shot", "content": "x"} | given).message


def test_an_embed_is_found_by_its_alt_text_and_the_text_around_it(project):
    note = (
        "# Beds\n\nFar off grow parsnips.\n\nThe slugs ate this:\n\n![chewed lettuce](img/bed%201.png)\n\n"
        "Copper tape stopped them.\n\n# Shed\n\nRakes hang here.\n\n# Later\n\nIt recovered.\n\n"
        "![](img/bed%201.png)\n\n# Pond\n\n"
        "Newts: ![[pond.JPG|300]] ![](gone.png) ![](https://example.com/x.png)\n"
    )
    project.put({"Garden.md": note, "img/bed 1.png": RED, "img/pond.JPG": picture(kind="JPEG")})
    bed = ["img/bed 1.png"]
    near = {"slugs": bed, "lettuce": bed, "copper": bed, "recovered": bed, "newts": ["img/pond.JPG"]}
    for word, images in (near | {"parsnips": [], "rakes": []}).items():
        assert images_found(project, word) == {"Garden.md": images}, word
    assert images_found(project, "pond", path="img") == {"img/pond.JPG": ["img/pond.JPG"]}
    for tool, more in [("search", {}), ("recall", {}), ("recall", {"format": "toon"})]:
        result = project.product.agent.result(tool, project=project.name, query="copper tape", **more)
        [content] = result["content"]
        assert "image: img/bed 1.png" in content["text"]


def test_only_a_note_that_links_an_image_is_looked_into(bound):
    project = bound()
    project.put({"Plain.md": "See [[Shot]].\n", "Shot.md": "One.\n\n# Two\n\n![[a.PNG]]\n"})
    project.settle()
    flagged = select(passages.c.text, MAY_HAVE_IMAGES).where(passages.c.project_id == project.id)
    catalog = create_engine(f"sqlite:///{project.product.home / 'data' / 'catalog.db'}", poolclass=NullPool)
    with catalog.connect() as connection:
        flags = dict(connection.execute(flagged).all())
    assert flags == {"See [[Shot]].": False, "One.": True, "![[a.PNG]]": True}
    # It would fail on a query.
    assert embedded_near(connection, None, []) == {}


def test_read_gives_image_content(project):
    project.put({"red.png": RED, "wide.jpg": picture(kind="JPEG", size=(3136, 100)), "cut.png": RED[:-30]})

    def read(identifier, **more):
        return project.product.agent.result("read", project=project.name, identifier=identifier, **more)

    text, image = read("red.png")["content"]
    assert (image["type"], image["mimeType"], b64decode(image["data"])) == ("image", "image/png", RED)
    assert "red.png" in text["text"]
    assert "cannot be shown" not in text["text"]
    wide = read("wide.jpg", output_format="json")
    assert opened(wide["content"][1]["data"]).size == (1568, 50)
    assert "The image is scaled from 3136x100 to 1568x50." in wide["structuredContent"]["warnings"]
    [reason] = read("cut.png")["content"]
    assert "damaged" in reason["text"]
    assert len(read("red.png", include_content=False)["content"]) == 1


@pytest.mark.full
def test_an_image_with_words_in_it_is_still_an_image(new_home):
    path = os.pathsep.join([str(program("tesseract").parent), os.environ["PATH"]])
    project = new_home(env={"PATH": path}).new_project()
    sign = (Path(__file__).parents[1] / "documents" / "files" / "sign.png").read_bytes()
    store(project, sign, title="Shot")
    project.settle()
    agent = project.product.agent
    read = agent.result("read", project=project.name, identifier="Shot.png", output_format="json")
    assert [each["type"] for each in read["content"]] == ["text", "image"]
    assert images_found(project, read["structuredContent"]["content"])["Shot.png"] == ["Shot.png"]
    [resource] = agent.request("resources/read", uri=f"memory://{project.name}/Shot.png")["contents"]
    assert b64decode(resource["blob"]) == sign


def test_a_key_learns_nothing_of_an_image_outside_its_folders(product, tmp_path):
    (tmp_path / "local.png").write_bytes(RED)
    with closing(Team(product)) as team:
        team.project("notes", {"team/Plan.md": "Harvest early: ![[chart.png]]\n"})
        written = team.owner.call("write", identifier="hr/pay/chart.md", content="x", image=encoded(RED))
        checksum = team.owner.call("read", identifier=written["image"])["checksum"]
        limited = team.key(folders=["team"])
        for holder, images in [(team.owner, ["hr/pay/chart.png"]), (limited, [])]:
            [hit] = holder.call("search", query="harvest", mode="text")["results"]
            assert hit["images"] == images
        shot = {"title": "Shot", "directory": "team", "content": "x"}
        assert limited.refused("read", identifier="chart.png") == "NOT_FOUND"
        assert limited.refused("write", **shot, image=checksum) == "NOT_FOUND"
        assert limited.refused("write", **shot | {"directory": "hr/pay"}, image=encoded(RED)) == "FORBIDDEN"
        assert limited.call("write", **shot, image=encoded(RED))["image"] == "team/Shot.png"
        assert (
            "reads no paths" in team.owner.post("write", **shot, image_path=str(tmp_path / "local.png")).text
        )


def test_an_upload_counts_only_in_its_project_and_for_its_limited_key(product):
    with closing(Team(product)) as team:
        team.project("notes")
        team.project("other")
        sender, neighbour = (team.key(name, folders=["team"]) for name in ("sender", "neighbour"))
        checksum = sender.http.put("/api/v1/blobs?project=notes", content=RED).json()["checksum"]
        shot = {"title": "Shot", "directory": "team", "content": "x", "image": checksum}
        assert team.owner.refused("write", **shot, project="other") == "NOT_FOUND"
        assert sender.refused("write", **shot, project="other") == "NOT_FOUND"
        assert neighbour.refused("write", **shot, project="notes") == "NOT_FOUND"
        assert sender.call("write", **shot, project="notes")["image"] == "team/Shot.png"
        # The note's address may be all that names the project.
        checksum = team.owner.http.put("/api/v1/blobs?project=other", content=BLUE).json()["checksum"]
        written = team.owner.call("write", identifier="memory://other/Blue.md", content="x", image=checksum)
        assert (written["project"], written["image"]) == ("other", "Blue.png")


@pytest.mark.full
def test_without_its_image_model_search_goes_by_captions(new_home, tmp_path):
    product = new_home(env={"SCRUBJAY_IMAGE_MODEL": str(tmp_path / "missing"), "HF_HUB_OFFLINE": "1"})
    project = product.new_project()
    written = store(project)
    assert project.settle().problems == []
    reply = project.call("search", query="what does the queue feed?")
    assert reply["results"][0]["images"] == [written["image"]]
    assert [each for each in reply["warnings"] if "Images were searched by their text only" in each]
