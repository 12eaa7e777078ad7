import pytest

MARKUP = "</script><img src=x onerror=alert(1)>"
BYPASS = {".claude/settings.json": {"permissions": {"defaultMode": "bypassPermissions"}}}
PIXEL = """([x, y]) => {
    const canvas = document.querySelector("canvas");
    return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
}"""


def kit(topic, own=""):
    text = " ".join(f"{topic}{number}" for number in range(150))
    files = {f".claude/agents/{topic}.md": f"---\nname: {topic}\ndescription: Helps\n---\n{text}"}
    return files | ({"CLAUDE.md": " ".join(f"{own}{number}" for number in range(150))} if own else {})


@pytest.fixture
def html(cli, make_harness):
    def run(**harnesses):
        return cli("fleet", *(make_harness(f, name) for name, f in harnesses.items()), "--format", "html").out

    return run


@pytest.fixture
def small(html):
    return html(api=kit("coder"), web=kit("coder", own="web"), zed=kit("coder") | BYPASS, notes=kit("writer"))


def title(page):
    return page.inner_text("#explanation h2")


def listed(page):
    return page.locator("#members tbody tr:visible button").all_inner_texts()


def cell(page, *keys):
    """Walk the map by keyboard, and return the middle of the cell reached, within the canvas."""
    page.focus("canvas")
    for key in keys:
        page.keyboard.press(key)
    at, canvas = (page.locator(name).bounding_box() for name in ("#cursor", "canvas"))
    return {"x": at["x"] - canvas["x"] + at["width"] / 2, "y": at["y"] - canvas["y"] + at["height"] / 2}


def test_it_opens_on_the_member_that_allows_most(open_page, small):
    page = open_page(small)

    assert title(page) == listed(page)[0] == "zed"
    assert "bypassPermissions" in page.inner_text("#explanation .entries")


def test_a_row_leads_to_its_explanation(open_page, small):
    page = open_page(small)

    page.locator("#members tbody tr", has_text="web").locator("td").last.click()
    assert title(page) == "web"
    assert "instructions CLAUDE.md" in page.inner_text("#explanation")
    page.click("#families tbody button")
    assert title(page) == "like api"
    assert "agent coder" in page.inner_text("#explanation")


def test_a_cell_leads_to_its_pair_by_keyboard_and_by_mouse(open_page, html):
    page = open_page(html(api=kit("coder"), web=kit("coder", own="web")))

    position = cell(page, "ArrowRight", "Enter")
    explanation = page.inner_text("#explanation")
    assert "100% of api is in web, and 50% of web is in api." in explanation
    assert "The same in both: 1" in explanation
    assert "Only in web: 1" in explanation
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.tagName") == "CANVAS"

    cell(page, "ArrowDown", "Enter")
    assert title(page) == "web"
    page.click("canvas", position=position)
    assert page.inner_text("#explanation") == explanation
    page.click("#explanation button >> text=api")
    assert title(page) == "api"


def test_the_table_sorts_and_filters(open_page, small):
    page = open_page(small)

    page.press("#members thead button >> text=Member", "Enter")
    assert listed(page) == ["api", "notes", "web", "zed"]
    page.keyboard.press("Enter")
    assert listed(page) == ["zed", "web", "notes", "api"]
    page.click("#members thead >> text=Added")
    assert listed(page)[2:] == ["api", "notes"]
    page.fill("#filter", "NOT")
    assert listed(page) == ["notes"]


def test_the_map_follows_light_and_dark(open_page, small):
    page = open_page(small, color_scheme="light")
    full, empty = (list(cell(page, *keys).values()) for keys in ((), ["Shift+ArrowRight"]))
    assert sum(page.evaluate(PIXEL, full)) + 200 < sum(page.evaluate(PIXEL, empty))

    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    assert sum(page.evaluate(PIXEL, full)) > sum(page.evaluate(PIXEL, empty)) + 200


def test_markup_in_a_name_stays_text(open_page, html):
    odd = {".claude/agents/x.md": f"---\nname: '{MARKUP}'\ndescription: x\n---\nx"}
    page = open_page(html(**{"<b>api": kit("coder") | odd, "web": kit("coder")}))

    assert (title(page), MARKUP in page.inner_text("#explanation")) == ("<b>api", True)
    cell(page, "ArrowRight", "Enter")
    assert (title(page), MARKUP in page.inner_text("#explanation")) == ("<b>api and web", True)
    assert page.locator("img, b").count() == 0


def test_five_hundred_members_fit_the_window(open_page, html):
    fleet = {f"repo-{number}": kit(f"kit{number % 20}x") for number in range(500)}
    page = open_page(html(**fleet), viewport={"width": 1280, "height": 800})

    page.click("canvas", position=cell(page, *["Shift+ArrowDown"] * 50, "ArrowRight"))

    assert page.inner_text("#readout").startswith("0% of repo-")
    assert page.locator("#members tbody tr").count() == 500
    assert page.locator("canvas").bounding_box()["height"] < 800
    assert page.evaluate("document.documentElement.scrollWidth") == 1280


def test_a_fleet_too_large_to_map_says_so(open_page, html, monkeypatch):
    monkeypatch.setattr("homolog.fleets.heatmap.MOST_MEMBERS", 2)
    page = open_page(html(a=kit("coder"), b=kit("coder"), c=kit("coder") | BYPASS, d=kit("writer")))

    assert "room for 2 harnesses" in page.inner_text("#map-help")
    cell(page, "ArrowRight", "Enter")
    assert (title(page), len(listed(page))) == ("c and d", 4)


def test_a_page_with_nothing_to_map_still_works(open_page, cli, write_files, tmp_path, fingerprints):
    write_files(tmp_path, {"legal.json": fingerprints["legal"]})

    page = open_page(cli("fleet", tmp_path / "legal.json", "--format", "html").out)

    assert "only a fingerprint" in page.inner_text("#explanation")
