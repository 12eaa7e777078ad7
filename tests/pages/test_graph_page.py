import json

import pytest

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def page(cli, make_harness, open_page):
    def harness(name, agents):
        files = {
            f".claude/agents/{n}.md": f"---\nname: {json.dumps(agent)}\ndescription: {json.dumps(text)}\n---\n"
            for n, (agent, text) in enumerate(agents.items())
        }
        return make_harness(files, name)

    review = f"Reviews pull requests with mcp__hub__comment. {HOSTILE}"
    api = harness("api", {HOSTILE: review, "migrator": "Plans database migrations.", f"{HOSTILE}2": "TODO"})
    return open_page(cli("graph", api, harness("web", {"critic": review}), "--format", "html").out)


def test_a_hostile_name_stays_text(page):
    assert HOSTILE in page.locator("#detail tbody").inner_text()
    assert HOSTILE in page.locator("svg title").all_text_contents()
    assert HOSTILE in page.locator("details").text_content()
    assert page.locator("img").count() == 0


def test_the_filters_narrow_the_list(page):
    assert page.locator("#tally").inner_text() == "2 of 2"
    for choice, name in (("In only one", "migrator"), ("With duplicates", "critic")):
        page.get_by_label(choice).check()
        assert page.locator("#list li").count() == 1
        assert name in page.locator("#detail tbody").inner_text()
    page.get_by_label("Filter").fill("falconry")
    assert page.locator("#detail").inner_text() == "No capability matches."


def test_a_harness_leads_to_its_capabilities(page):
    page.get_by_role("button", name="web", exact=True).click()
    assert page.locator("#tally").inner_text() == "1 of 2"


def test_arrow_keys_move_through_the_capabilities(page):
    page.locator("#list button").first.press("ArrowDown")
    assert "migration" in page.locator("#detail h2").inner_text()
