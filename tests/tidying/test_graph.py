"""graph and orphans."""

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.graph import GRAPH, ORPHANS, NoteGraph
from scrubjay.gateway import drawings

NOTES = {
    "a/One.md": "---\ntype: plan\ntags: [x]\n---\n- needs [[Two]]\n- needs [[b/Two]]\n\n"
    "[[One]] [[data.csv]]\n",
    "b/Two.md": "[[Three]] [[Missing]]\n",
    "b/Three.md": "",
    "Alone.md": "[[Alone]] [[Missing]] [[data.csv]]\n",
    "data.csv": "1,2\n",
}


def test_the_whole_a_folder_and_a_neighbourhood(project):
    project.put(NOTES)
    project.wait_for_keywords()

    def graph(**arguments):
        reply = project.product.rest(GRAPH, project=project.name, **arguments)
        titles = {node.id: node.title for node in reply.nodes}
        edges = [(titles[edge.source], edge.type, titles[edge.target]) for edge in reply.edges]
        return list(titles.values()), edges, reply

    one_two, two_three = ("One", "needs", "Two"), ("Two", "links_to", "Three")
    titles, edges, whole = graph()
    assert (titles, edges) == (["One", "Alone", "Three", "Two"], [one_two, two_three])
    assert (whole.nodes[0].type, whole.nodes[0].tags, whole.truncated) == ("plan", ["x"], False)
    assert graph(path="b")[:2] == (["Three", "Two"], [two_three])
    assert graph(identifier="Three")[:2] == (["Three", "Two"], [two_three])
    assert graph(identifier="One", depth=2)[:2] == (["One", "Two", "Three"], [one_two, two_three])
    titles, _, cut = graph(max_notes=1)
    assert (titles, cut.truncated) == (["Two"], True)
    for wrong in ({"identifier": "One", "depth": 6}, {"identifier": "data.csv"}, {"depth": 2}, {"path": "c"}):
        with pytest.raises(Refusal):
            graph(**wrong)

    orphans = project.product.rest(ORPHANS, project=project.name)
    assert ([note.file_path for note in orphans.results], orphans.total) == (["Alone.md"], 1)
    assert project.product.rest(ORPHANS, project=project.name, path="a").total == 0
    printed = project.product.cli("graph", "Three", "--format", "mermaid", "--project", project.name)
    assert printed == 'flowchart LR\n  n0["Three"]\n  n1["Two"]\n  n1 --> n0\n'


def test_titles_and_types_stay_text():
    keys = dict.fromkeys(["id", "project", "permalink", "file_path", "checksum", "updated_at", "type"], "a")
    node = keys | {"title": '"]; <b>\\N &lt;\n`é`', "version": 1, "tags": []}
    graph = NoteGraph(
        nodes=[node], edges=[{"source": "a", "target": "a", "type": 'x"| direction TB'}], truncated=False
    )
    assert drawings.dot(graph).splitlines()[3:5] == [
        r'  n0 [label="\"]; <b>\\N &amp;lt; `é`"];',
        r'  n0 -> n0 [label="x\"| direction TB"];',
    ]
    assert drawings.mermaid(graph).splitlines()[1:] == [
        '  n0["#34;#93;#59; #60;b#62;#92;N #38;lt#59; #96;é#96;"]',
        '  n0 -->|"x#34;#124; direction#32;TB"| n0',
    ]
