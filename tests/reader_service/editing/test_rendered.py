from playwright.sync_api import expect


def test_an_embed_shows_its_note(surface):
    surface.open("Before‸\n\n![[shed/Plan]]\n")
    expect(surface.content.locator(".embed h1")).to_have_text("Repairs")
