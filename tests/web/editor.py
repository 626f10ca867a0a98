"""A person at the editor."""

from playwright.sync_api import expect


class Editor:
    def __init__(self, page, address):
        page.goto(address)
        self.page, self.text = page, page.get_by_role("textbox", name="Text")
        self.state, self.problem = page.locator("#save-state"), page.locator("#problem")

    def replace(self, old, new):
        self.text.fill(self.text.input_value().replace(old, new))

    def save(self):
        self.page.keyboard.press("Control+s")

    def choose(self, name):
        self.page.get_by_role("button", name=name).click()

    def expect_saved(self):
        expect(self.state).to_contain_text("Saved")


def editor_of(project, path):
    return f"/n/{project.call('read', identifier=path)['id']}/edit"
