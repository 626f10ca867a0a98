from textwrap import indent

FIELDS = """\
name: string, a description
age?: integer
skills?(array): string
level?(enum): [junior, senior]
address?(object): {city: string, zip?: integer}
works_at?: Organization
"""


def schema(fields=FIELDS, validation="strict", entity="person", version=1, frontmatter=""):
    properties = f"  frontmatter:\n{indent(frontmatter, '    ')}\n" if frontmatter else ""
    return (
        f"---\ntype: schema\nentity: {entity}\nversion: {version}\nschema:\n{indent(fields.strip(), '  ')}\n"
        f"settings:\n  validation: {validation}\n{properties}---\n"
    )


def note(*items, type="person", properties=""):
    head = f"---\ntype: {type}\n{properties}\n---\n" if properties else f"---\ntype: {type}\n---\n"
    return head + "".join(f"- {item}\n" for item in items)
