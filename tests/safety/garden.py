"""A few notes, and questions that only one way of searching can answer."""

NOTES = {
    "Refunds.md": "Customers are reimbursed in full within thirty days of a purchase. See [[Leeks]].\n",
    "Leeks.md": "Lift the leeks in November, before the ground freezes.\n",
}
# It shares no word with the note that answers it.
QUESTION = "can I get my money back"


def planted(project):
    project.put(NOTES)
    project.settle()
    return project


def is_found_both_ways(project):
    by_meaning = project.found(QUESTION, "semantic")[:1]
    return (project.found("november"), by_meaning) == (["Leeks.md"], ["Refunds.md"])
