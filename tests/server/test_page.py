"""The page, in a real browser and by keyboard alone."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
MARKUP = '</textarea><img src=x> "$text" &amp; <script>document.title = 1</script>'
ARABIC, CHINESE = "الكلاب تطارد القطط", "狗追猫"


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_parsing_and_downloading_on_a_phone(server):
    text = "\n\n".join(["\nDer große alte Hund schläft heute im Garten.", MARKUP, ARABIC, CHINESE])
    expected = server.parsed(text, model="de")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--no-proxy-server"])
        page, requests = browser.new_page(viewport={"width": 360, "height": 740}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(server.url)
        page.keyboard.press("Tab")
        page.keyboard.type("Ger")
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
        with page.expect_navigation():
            page.keyboard.press("Enter")

        rows = [line.split("\t") for line in expected.split("\n")]
        words = [row[:4] + row[6:8] + row[4:6] for row in rows if row[0].isdigit()]
        assert page.locator("td").all_text_contents() == [cell for row in words for cell in row]
        assert page.locator("svg").count() == expected.count("# text = ")
        assert {"Hund", "nsubj"} <= set(page.locator("svg text").all_text_contents())
        assert page.get_by_label("Text", exact=True).input_value() == text
        assert page.locator("img, script").count() == 0
        assert page.locator("h3[dir=rtl]").all_text_contents() == [ARABIC]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.keyboard.press("Tab")
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        assert download.value.path().read_bytes().decode() == expected
        assert all(url.startswith(f"{server.url}/") for url in requests)


def test_long_empty_and_faulty_texts(server):
    page = server.send("/", "data=" + "Go.%0A%0A" * 60)[2]
    assert "60 sentences, of which the first 50 are shown" in page
    assert page.count("<svg") == 50
    assert "There is no text to parse." in server.send("/", "data=+")[2]
    status, _, page = server.send("/", "data=kept&model=<b>")
    assert (status, "<b>" in page, "kept</textarea>" in page) == (400, False, True)
