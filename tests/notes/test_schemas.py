import random
from datetime import date

import pytest

from scrubjay.notes.head import read_head
from scrubjay.notes.schemas.checking import Check, new_faults
from scrubjay.notes.schemas.drift import Comparison
from scrubjay.notes.schemas.inference import can_declare, schema_note
from scrubjay.notes.schemas.labels import label_of
from scrubjay.notes.schemas.picoschema import Field, read_schema
from scrubjay.notes.schemas.tally import Tally
from scrubjay.notes.schemas.usage import Usage
from scrubjay.notes.secrets import MASK
from tests.schemas.samples import note, schema

TODAY = date(2026, 6, 15)
TYPES = {"Acme": "organization", "Bolt": "organization", "Ann": "person", "Q3": "2026plan"}


def target_type(link):
    return TYPES.get(link.target)


def read(text):
    return read_schema(read_head("s.md", text))


def usage(text):
    return Usage(text, read_head("n.md", text), TODAY)


def check(text, schema_text=None):
    return Check(read(schema_text or schema()), usage(text), target_type)


def faults(text, schema_text=None):
    return [f"{fault.field} {fault.kind}" for fault in check(text, schema_text).faults]


def inferred(notes, threshold=0.25):
    tally = Tally()
    for text in notes:
        tally.add(usage(text), target_type)
    return schema_note("person", 1, tally, list(filter(can_declare, tally.common(threshold).values())))


def test_every_form_of_field_is_read():
    found = read(schema())
    assert (found.problems, found.refuses) == ((), True)
    assert found.fields == (
        Field("name", "string"),
        Field("age", "integer", False),
        Field("skills", "string", False, True),
        Field("level", "enum", False, choices=("junior", "senior")),
        Field("address", "object", False, parts=(Field("city", "string"), Field("zip", "integer", False))),
        Field("works_at", "Organization", False),
    )
    described = read(
        schema('a(array, some, more): number\nb(enum, rank): "[1, x], best first"\nc(array): [1, true]')
    )
    assert described.fields == (
        Field("a", "number", is_array=True),
        Field("b", "enum", choices=("1", "x")),
        Field("c", "enum", is_array=True, choices=("1", "true")),
    )
    assert [read(schema(validation=mode)).validation for mode in ("off", "false", "", "Warn")] == [
        "off"
    ] * 2 + ["warn"] * 2


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (schema("age: int"), "schema.age"),
        (schema("age:"), "schema.age"),
        (schema("age(list): string"), "schema.age"),
        (schema("age: [a, b]"), "schema.age"),
        (schema("age(enum): string"), "schema.age"),
        (schema("age(enum): []"), "schema.age"),
        (schema("age(object): string"), "schema.age"),
        (schema("age: string\nAge?: string"), "schema.Age"),
        (schema("age(array: string"), "schema.age(array"),
        (schema("home(object): {zip: 5}"), "schema.home.zip"),
        (schema("- name"), "schema"),
        pytest.param(schema("".join(f"f{n}: any\n" for n in range(201))), "schema", id="201 fields"),
        (schema(frontmatter="status: text"), "settings.frontmatter.status"),
        (schema(validation="hard"), "settings.validation"),
        (schema().replace("validation", "validate"), "settings.validate"),
        (schema(version="new"), "version"),
        (schema(entity="[a, b]"), "entity"),
        ("---\ntype: schema\nentity: person\n---\n", "schema"),
        (schema("name: string, note: a colon"), "frontmatter"),
    ],
)
def test_a_malformed_schema_names_its_field_and_refuses_nothing(text, field):
    [problem] = read(text).problems
    assert (problem.field, read(text).refuses) == (field, False)
    assert field in problem.message


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["[age] 42 #hr (last spring) [trust:: 0.9] ^k3x9qa", "[Level] Senior", "[other] x"], []),
        (["[age] forty"], ["age type"]),
        (["[age] 4.5"], ["age type"]),
        (["age [[Ann]]"], ["age type"]),
        (["[age] 1", "[age] 2"], ["age cardinality"]),
        (["[skills] a", "[skills] b"], []),
        (["[level] boss"], ["level enum"]),
        (["works_at [[Acme]]", "[works at] [[acme|them]]"], []),
        (["works_at [[Acme]]", "works_at [[Bolt]]"], ["works_at cardinality"]),
        (["works_at [[Ann]]"], ["works_at target"]),
        (["[works_at] [[Ann]]"], ["works_at target"]),
        (["[works_at] Acme"], ["works_at type"]),
        (["[address.city] Leeds", "[address.zip] 12"], []),
        (["[address.zip] x"], ["address.city missing", "address.zip type"]),
        (["[address] Leeds"], ["address type"]),
        (["[age] @effective[2025-01-01,2026-06-15) young", "[age] @effective:2026-06-15 41"], []),
        (["[age] @effective[,2026-06-16) 40", "[age] 41"], ["age cardinality"]),
        (["[age] @effective[,2026-09-01) 40", "[age] @effective[2026-09-01,) 41"], []),
        (["[age] @effective[2026-09-01,) old"], ["age type"]),
        (["[age] @occurred:2020-01-01 old"], ["age type"]),
    ],
)
def test_values_are_checked(items, expected):
    text = note("[name] Ann", *items)
    assert faults(text) == faults("\ufeff" + text.replace("\n", "\r\n").rstrip()) == expected


def test_a_required_field_needs_a_value_that_has_not_ended():
    assert faults(note("[name] @effective[,2026-01-01) Ann") + "```\n- [name] code\n```\n") == [
        "name missing"
    ]


def test_a_target_that_does_not_exist_is_no_fault():
    result = check(note("[name] Ann", "works_at [[Later]]"))
    assert (result.faults, result.unresolved) == (
        [],
        ["works_at leads to [[Later]], which does not exist yet."],
    )
    assert faults(note("knows [[Q3]]"), schema("knows: Note")) == []


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("status: open\nrank: 1.50\npaid: No\nboss: [[Ann]]\npets: [{kind: cat}, {kind: 7}]", []),
        ("status:", ["status missing"]),
        ("status: [open, shut]", ["status cardinality"]),
        ("status: {a: b}", ["status enum"]),
        ('status: open\nrank: "1"\npaid: 1', ["rank type", "paid type"]),
        ('status: open\nboss: "[[Acme]]"', ["boss target"]),
        ("status: open\nboss: Ann", ["boss type"]),
        ("status: open\npets: [{kind: cat}, {legs: 4}, dog]", ["pets.kind missing", "pets type"]),
    ],
)
def test_properties_are_checked(properties, expected):
    declared = "status(enum): [open, shut]\nrank?: number\npaid?: boolean\nboss?: Person\n"
    declared += "pets?(array): {kind: string}"
    found = faults(note(properties=properties), schema("a?: any", frontmatter=declared))
    assert found == [f"frontmatter.{each}" for each in expected]


def test_a_fault_gives_its_line_and_never_a_secret():
    [fault] = check(note("[name] Ann", "[age] forty")).faults
    assert (fault.line, fault.message) == (5, 'age must be an integer, not "forty".')
    [fault] = check(
        note(properties="password: hunter22x9"), schema("", frontmatter="password: integer")
    ).faults
    assert (fault.line, fault.message) == (3, f"frontmatter.password must be an integer, not {MASK}.")


@pytest.mark.parametrize(
    ("before", "after", "added"),
    [
        (["[age] x", "[level] y"], ["[skills] a", "[age] x"], []),
        (["[age] x"], ["[age] y"], ["age"]),
        (["[age] 1", "[age] 2", "[age] 3"], ["[age] 1", "[age] 2"], []),
        (["[age] 1", "[age] 2"], ["[age] 1", "[age] 2", "[age] 3"], ["age"]),
        (["[name] Ann"], [], ["name"]),
        (["[address] Leeds"], ["[address.zip] 1"], []),
        ([], ["[address.zip] 1"], ["address.city"]),
    ],
)
def test_only_what_a_change_adds_is_a_new_fault(before, after, added):
    assert [
        each.field for each in new_faults(check(note(*before)).faults, check(note(*after)).faults)
    ] == added


def test_broken_yaml_keeps_a_note_its_type():
    for text, expected in [
        (note(type="Team Member", properties="a: ["), ("teammember", None, False)),
        (schema("a: b: c", entity="TeamMember"), ("schema", "teammember", False)),
    ]:
        assert label_of(text, read_head("n.md", text)) == expected


def test_inference_follows_the_shares():
    shares = {"[name] Ann": 19, "[age] 4": 18, "[skills] a": 5, "[rare] x": 4, "works_at [[Acme]]": 10}
    odd = [
        "[age] 4.5",
        "[skills] b",
        "works_at [[Later]]",
        "knows [[Ann]]",
        "knows [[Acme]]",
        "see also [[Ann]]",
    ]
    notes = [[item for item, count in shares.items() if number < count] for number in range(20)]
    notes[0] = [*notes[0], odd[1], *odd[3:]]
    notes[1][1], notes[2][-1] = odd[0], odd[2]
    texts = [note(*items, properties="paid: true\ntags: [a]") for items in notes]
    assert inferred(texts) == (
        "---\ntype: schema\nentity: person\nversion: 1\nschema:\n"
        "  name: string\n  age?: number\n  works_at?: Organization\n  skills?(array): string\n"
        "settings:\n  validation: warn\n  frontmatter:\n    paid: boolean\n---\n"
    )
    assert "  rare?: string\n  knows?(array): Note\n" in inferred(texts, threshold=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_notes_pass_the_schema_inferred_from_them_and_show_no_drift(seed):
    pick = random.Random(seed)
    names = ["a", "B c", "b_c", "no", "42x", "中文", "why?", "d.e", "d", "f: g", "#h", "*i"]
    values = ["1", "-2.5", "yes", "text", "[[Acme]]", "[[Ann]]", "[[Q3]]", "[[Gone]]"]
    yaml = ["1", '"2"', "[1, 2]", "{a: 1}", "[[Ann]]", '["[[Acme]]", x]', "", "[[1, 2], [3]]", "[]"]
    kinds = {name: pick.sample(values, pick.choice([1, 1, 2])) for name in names}
    shapes = {name: pick.sample(yaml, pick.choice([1, 2])) for name in "apq"}
    notes = [
        note(
            *(f"[{name}] {pick.choice(kinds[name])}" for name in pick.choices(names, k=pick.randrange(25))),
            properties="\n".join(f"{name}: {pick.choice(shapes[name])}" for name in pick.sample("apq", 2)),
        )
        for _ in range(pick.randrange(1, 15))
    ]
    text = inferred(notes)
    comparison = Comparison(read(text))
    for each in notes:
        assert faults(each, text) == []
        comparison.add(usage(each), target_type)
    assert (read(text).problems, list(comparison.drift(0.25))) == ((), [])


def test_drift_names_each_change():
    comparison = Comparison(read(schema()))
    usual = ["[skills] a", "[email] a@b", "[address.city] Leeds"]
    for items in (["[name] A", "[age] x"], ["[name] B", "[age] 1", "[age] 2"], ["works_at [[Ann]]"], [], []):
        comparison.add(usage(note(*items, *usual)), target_type)
    assert [(each.field, each.change, each.count) for each in comparison.drift(0.25)] == [
        ("email", "new", 5),
        ("name", "optional", 2),
        ("skills", "required", 5),
        ("level", "unused", 0),
        ("address", "required", 5),
        ("works_at", "unused", 1),
        ("age", "cardinality", 1),
        ("age", "type", 1),
        ("works_at", "target", 1),
    ]
