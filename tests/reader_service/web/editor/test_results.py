from playwright.sync_api import expect

from reader_service.documents.addresses import PAGES

NOTES = {
    "Shelf.md": "Books.\n\n![[Shelf.base]]\n",
    "views/Shelf.base": "filters: pages > 0\nviews:\n  - type: table\n    name: All\n    order: [pages, file.name]\n",
    "a.md": "---\npages: 100\n---\n",
    "b.md": "---\npages: 20\n---\n",
}


def test_results_can_be_sorted_in_the_reader_and_in_each_new_preview(serve, arrive):
    ada = arrive(serve(NOTES), "ada", viewport={"width": 1600, "height": 900})

    def sort(within):
        expect(numbers := ada.page.locator(f"{within} td.query-number")).to_have_text(["100", "20"])
        ada.page.locator(f"{within} .query-table").get_by_role("button", name="pages").click()
        expect(numbers).to_have_text(["20", "100"])

    ada.page.goto(f"{PAGES}/Shelf.md")
    sort("body")
    ada.edit("Shelf.md")
    sort(".editor-surface")
    sort(".editor-preview")
    ada.type_after("Books.", " More.")
    expect(ada.page.locator(".editor-preview")).to_contain_text("More.")
    sort(".editor-preview")
