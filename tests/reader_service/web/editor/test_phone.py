from playwright.sync_api import expect

from tests.reader_service.web.editor.writers import NOTES


def test_the_toolbar_and_the_boxes_stay_in_sight_above_a_keyboard(serve, arrive):
    service = serve(NOTES | {"Long.md": "A line.\n\n" * 30 + "The end"})
    ada = arrive(service, "ada", viewport={"width": 390, "height": 400}, has_touch=True).edit("Long.md")
    ada.page.focus(".cm-content")
    ada.page.keyboard.press("Control+End")
    expect(ada.surface.get_by_text("The end")).to_be_in_viewport()
    expect(ada.page.get_by_role("button", name="Bold")).to_be_in_viewport()
    ada.page.get_by_role("button", name="Link", exact=True).tap()
    expect(ada.page.get_by_role("combobox")).to_be_in_viewport(ratio=1)
    expect(ada.page.get_by_role("button", name="Apply")).to_be_in_viewport()
    assert ada.page.evaluate("document.documentElement.scrollWidth") == 390
    ada.page.get_by_role("button", name="Cancel").tap()
    ada.page.evaluate("scrollBy(0, -70)")
    ada.page.get_by_role("button", name="Insert").tap()
    ada.page.get_by_role("menuitem", name="Formula in the line").tap()
    expect(ada.page.get_by_role("button", name="Done")).to_be_in_viewport()
