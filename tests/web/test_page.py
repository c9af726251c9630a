"""Each view in a real Chromium. Every result is compared with the command that the page shows."""

import json
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

from genfunc.cli import main

ORCS = "5,267,694,456"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def agrees(page, tmp_path, monkeypatch, capsys):
    """Runs a panel's command on the page's saved files, and compares it with the download."""
    monkeypatch.chdir(tmp_path)

    def save(button):
        with page.expect_download() as started:
            button.click()
        started.value.save_as(started.value.suggested_filename)
        return Path(started.value.suggested_filename).read_text(encoding="utf-8")

    def compare(panel, *words, kind="JSON"):
        command = page.locator(f"{panel}:not([aria-busy]) footer code")
        for word in words or [""]:
            expect(command).to_contain_text(word)
        for button in page.get_by_role("button", name="Save").all():
            save(button)
        downloaded = save(page.locator(panel).get_by_role("button", name=kind))
        capsys.readouterr()
        assert main([*shlex.split(command.text_content())[1:], f"--{kind.lower()}"]) in (0, 1)
        assert capsys.readouterr().out.strip() == downloaded.strip()
        return json.loads(downloaded) if kind == "JSON" else downloaded

    return compare


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def edit(page, field, old, new):
    page.fill(field, page.input_value(field).replace(old, new))


def upload(page, field, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator(f"{field} input").set_input_files(file)


def test_the_first_screen_is_a_worked_example(page, agrees):
    expect(page.locator("#total .headline")).to_have_text(ORCS)
    assert agrees("#total") == {"count": ORCS.replace(",", "")}
    cells = page.locator("#breakdown .grid tbody td:not(.none)")
    expect(cells).to_have_count(22)
    shown = [cell.replace(",", "") for cell in cells.all_text_contents()]
    assert shown == [row["count"] for row in agrees("#breakdown")["rows"]]
    assert page.locator("#breakdown .scroll").evaluate("e => e.scrollWidth <= e.clientWidth")
    assert "2,4,1660735440" in agrees("#breakdown", kind="CSV")


def test_parameters_and_edits_recount(page, agrees):
    page.get_by_label("boxes").fill("1")
    expect(page.locator("#total .headline")).to_have_text("3,008,102,592")
    edit(page, "#format", "<= mercenaries", "<= 0")
    expect(page.locator("#total .headline")).to_have_text("11,500")
    assert agrees("#total", "format.toml --set boxes=1") == {"count": "11500"}


def test_a_sweep_is_typed_into_a_control(page, agrees):
    page.get_by_label("boxes").fill("")
    page.get_by_label("boxes").press_sequentially("1..3")
    assert len(agrees("#total", "--set boxes=1..3")["rows"]) == 3


def test_each_game_asks_for_its_own_pool(page):
    page.select_option("#starter", "lorcana/constructed")
    expect(page.locator("#total .hint")).to_contain_text("Add a pool of cards")
    upload(page, "#pool", "cards.csv", "name,max,tags\nFox,2,common\n")
    expect(page.locator("#pool")).to_contain_text("cards.csv")
    page.select_option("#starter", "summoner-wars/tundra-orcs")
    expect(page.locator("#total .headline")).to_have_text(ORCS)
    page.select_option("#starter", "lorcana/constructed")
    expect(page.locator("#pool")).to_contain_text("cards.csv")


def test_no_default_of_the_odds_leads_to_an_error(page, agrees):
    tab(page, "Odds")
    page.select_option("#policy", "stated")
    page.select_option("#game", "lorcana")
    assert agrees("#chance", "lorcana --turn 4 --keep land")["probability"]
    for game in ("yugioh", "pokemon"):
        page.select_option("#game", game)
        expect(page.locator("#chance footer code")).to_contain_text(game)
        expect(page.locator("#chance footer code")).not_to_contain_text("--keep")
    page.select_option("#game", "")
    page.select_option("#policy", "best")
    expect(page.locator("#chance")).to_contain_text("Choose a kind of mulligan")
    page.fill("#deck", "4 Fox\n26 Owl\n\nSideboard\n2 Elk")
    expect(page.locator("#chance")).to_contain_text("Pick a card")
    expect(page.locator("#keep")).to_have_value("")
    page.select_option("#policy", "none")
    page.click("#add-and")
    page.fill("#hand", "1")
    page.fill("#draws", "0")
    assert agrees("#chance", "--draws 0")["probability"] == "2/15"


def test_an_error_is_marked_at_its_line(page):
    edit(page, "#format", '"common = 18"', '"comon = 18"')
    expect(page.locator("#total .error")).to_contain_text("Did you mean common")
    expect(page.locator("#count .wrong")).to_contain_text('"comon = 18"')
    expect(page.locator("#total .headline")).to_have_count(0)
    edit(page, "#format", "comon", "common")
    expect(page.locator("#total .headline")).to_have_text(ORCS)
    expect(page.locator("#count .wrong")).to_have_count(0)


def test_the_panels_about_a_count(page, agrees):
    tab(page, "Function")
    assert agrees("#function")["count"] == ORCS.replace(",", "")
    expect(page.locator("#function sup").first).to_have_text("6")
    tab(page, "Rule costs")
    assert len(agrees("#impact")["rows"]) == page.locator("#impact tbody tr").count() == 6
    tab(page, "Card shares")
    shares = {row["key"][0]: row["share"] for row in agrees("#usage")["rows"]}
    blagog = page.locator("#usage tr", has_text="Blagog").get_by_role("button").first
    blagog.click()
    expect(blagog).to_have_text(shares["Blagog"])
    tab(page, "Random decks")
    first = agrees("#sample", "--seed 1")
    page.get_by_role("button", name="Draw again").click()
    assert agrees("#sample", "--seed 2")["decks"] != first["decks"]
    page.select_option("#starter", "caps")
    tab(page, "Derivation")
    expect(page.locator("#derivation")).to_contain_text("3,060 − 2,750 + 265 = 575")
    assert agrees("#derivation", "--caps")["count"] == "575"


def test_a_long_count_has_its_digits_a_click_away(page, agrees):
    page.select_option("#starter", "caps")
    page.fill("#caps", "14000x1")
    page.fill("#size", "100")
    count = agrees("#total", "14000x1 --size 100")["count"]
    expect(page.locator("#total .headline sup")).to_have_text(str(len(count) - 1))
    expect(page.locator("#total .digits")).to_be_hidden()
    page.get_by_text(f"All {len(count)} digits").click()
    assert page.locator("#total .digits").inner_text().replace(",", "").startswith(count)
    tab(page, "Function")
    figure = page.locator("#function .figure")
    expect(figure).to_contain_text(f"({len(count)} digits)")
    figure.click()
    assert figure.text_content().replace(",", "") == count


def test_uploads_and_their_names_stay_text(page, agrees):
    cards, owned = f"name,max\n{MARKUP},2\nOwl,3\n", f"Count,Name\n1,{MARKUP}\n3,Owl\n"
    Path("cards.csv").write_text(cards)
    Path("owned.csv").write_text(owned)
    page.fill("#format", 'pool = "cards.csv"\nrules = ["size = 3"]')
    expect(page.locator("#total .error")).to_contain_text("cards.csv")
    upload(page, "#pool", "cards.csv", cards)
    expect(page.locator("#total .headline")).to_have_text("3")
    upload(page, "#owned", "owned.csv", owned)
    assert agrees("#total", "--owned owned.csv") == {"count": "2"}
    for name, panel in (
        ("Function", "function"),
        ("Card shares", "usage"),
        ("Random decks", "sample"),
    ):
        tab(page, name)
        if panel == "sample":
            page.fill("#decks", "20")
        expect(page.locator(f"#{panel}")).to_contain_text(MARKUP)
    tab(page, "Odds")
    page.fill("#deck", f"4 {MARKUP}\n20 Land")
    expect(page.locator("#as-read")).to_contain_text(MARKUP)
    tab(page, "Check")
    page.fill("#worksheet", f"{MARKUP} 1 + 1 = 3")
    expect(page.locator("#signs")).to_contain_text("1 + 1")
    expect(page.locator("main img")).to_have_count(0)


def test_a_refusal_offers_the_estimate(page, agrees):
    cards = ",\n".join(
        f'{{ name = "C{i}", kinds = 9, max = 2, '
        f"a = {100 + i * i % 997}, b = {50 + i**3 % 991}, c = {7 * i % 983} }}"
        for i in range(60)
    )
    rules = '"size = n", "sum(a) <= 30000", "sum(b) <= 30000", "sum(c) <= 12000"'
    page.fill("#format", f"cards = [{cards}]\nrules = [{rules}]\nparameters = {{ n = 60 }}")
    expect(page.locator("#total footer code")).to_have_text("genfunc count format.toml")
    expect(page.locator("#breakdown")).to_contain_text("Name a quantity")
    estimate = page.locator("#total").get_by_role("button", name="Estimate it instead")
    estimate.click()
    assert "count" not in agrees("#total", "--estimate")
    expect(page.locator("#total")).to_contain_text("confidence")
    page.get_by_label("n", exact=True).fill("1,60")
    expect(page.locator("#total .failed")).to_contain_text("limit")
    estimate.click()
    assert len(agrees("#total", "n=1,60 --estimate")["rows"]) == 2
    expect(page.locator("#total .failed")).to_have_count(0)
    expect(estimate).to_have_count(0)


def test_a_message_is_shown_once(page):
    page.fill("#format", 'rules = ["size = 2"]')
    upload(page, "#pool", "cards.csv", "name,max\nFox,2\nFox,2\nOwl,3\n")
    tab(page, "Card shares")
    expect(page.locator("#total .headline")).to_have_text("3")
    expect(page.locator("#usage .remark")).to_contain_text("cards.csv")
    expect(page.locator("#usage .remark")).to_be_hidden()
    expect(page.locator("#total .remark")).to_be_visible()
    edit(page, "#format", "size", "sise")
    expect(page.locator("#usage .error")).to_contain_text("sise")
    expect(page.locator("#usage .error")).to_be_hidden()
    expect(page.locator("#total .error")).to_be_visible()


def test_a_long_table_comes_in_parts_and_can_be_searched(page):
    page.fill("#format", 'rules = ["size = 1"]')
    cards = "".join(f"Card {number},1\n" for number in range(6000))
    upload(page, "#pool", "cards.csv", f"name,max\n{cards}")
    tab(page, "Card shares")
    rows = page.locator("#usage tbody tr")
    expect(rows).to_have_count(200)
    page.get_by_role("button", name="More rows (5,800 left)").click()
    expect(rows).to_have_count(400)
    page.get_by_label("Find a row").fill("card 5999")
    expect(rows.locator("th")).to_have_text(["Card 5999"])
    page.get_by_role("button", name="Long or short numbers").press("Enter")
    expect(rows.locator(".figure")).to_have_text(["1/6000", "1/6000"])


def test_a_slow_answer_can_be_stopped_and_never_replaces_a_newer_one(page):
    page.select_option("#starter", "caps")
    expect(page.locator("#total .headline")).to_have_text("575")
    held = []
    page.route(
        "**/ask",
        lambda route: (
            held.append(route) if '"13"' in route.request.post_data else route.continue_()
        ),
    )
    page.fill("#size", "13")
    page.locator("#total").get_by_role("button", name="Stop").click()
    expect(page.locator("#total")).to_contain_text("Stopped")
    page.locator("#total").get_by_role("button", name="Run again").click()
    expect(page.locator("#total").get_by_role("progressbar")).to_be_visible()
    page.fill("#size", "1")
    expect(page.locator("#total .headline")).to_have_text("5")
    for route in held:
        route.fulfill(body='{"number": {"short": "late", "full": "late"}}\n')
    page.wait_for_timeout(200)
    assert held
    expect(page.locator("#total .headline")).to_have_text("5")


def test_odds_from_a_list_and_picked_cards(page, agrees):
    tab(page, "Odds")
    page.fill("#deck", "2 Fiery Axe #weapon\n1 Shield")
    expect(page.locator("#as-read")).to_contain_text("Fiery Axe")
    page.fill("#fill", "30")
    page.fill("#event", "")
    page.select_option("#pick", label="Fiery Axe")
    page.click("#add-and")
    page.select_option("#game", "hearthstone")
    page.fill("#turn", "1")
    expect(page.locator("#chance .headline")).to_have_text("41.25%")
    assert agrees("#chance", "--turn 1 ")["probability"] == "323/783"
    expect(page.locator("#chance")).to_contain_text("swap")
    assert [row["probability"] for row in agrees("#curve", "0..1")["rows"]] == ["53/145", "323/783"]
    expect(page.locator("#curve .value")).to_have_text(["36.55%", "41.25%"])
    tab(page, "What to cut")
    cuts = agrees("#cuts", "--marginal")["rows"]
    assert {"Fiery Axe", "Shield"} <= {row["key"][0] for row in cuts}
    assert page.locator("#cuts tbody tr").count() == len(cuts)


def test_the_list_is_read_as_the_odds_read_it(page, agrees):
    tab(page, "Odds")
    page.fill("#deck", "20 Fox\n20 Owl\n\n10 Elk\n5 Yak")
    reading = page.locator("#as-read summary")
    expect(reading).to_contain_text("40 cards; side 15")
    assert agrees("#as-read")["deck"]["side"] == {"Elk": 10, "Yak": 5}
    reading.click()
    page.fill("#fill", "44")
    expect(reading).to_contain_text("40 cards and 4 to fill up; side 15")
    page.fill("#fill", "55")
    expect(reading).to_have_text("As it was read: 55 cards")
    assert list(agrees("#as-read", "--size 55")["deck"]) == ["main"]
    expect(page.locator("#as-read table")).to_be_visible()
    page.fill("#event", "Yk")
    expect(page.locator("#event-error")).to_contain_text("Did you mean Yak")
    page.fill("#event", "Yak")
    assert "55 cards" in str(agrees("#chance", "Yak --deck deck.txt --size 55"))
    expect(page.locator("#event-error")).to_be_hidden()


def test_odds_with_effects(page, agrees):
    tab(page, "Odds")
    page.fill("#deck", "3 S\n3 V\n2 X")
    page.fill("#fill", "60")
    page.fill("#event", "S and V")
    page.select_option("#game", "")
    page.fill("#effects", "X: search S or V, once")
    assert agrees("#chance", "--effect")["probability"] == "76490147/180912585"
    expect(page.locator("#chance")).to_contain_text("Without the effects")


def test_checking(page, agrees):
    tab(page, "Check")
    assert len(agrees("#signs")["slips"]) == 1
    expect(page.locator("#signs mark.slip").first).to_be_visible()
    expect(page.locator("#signs mark.holds").first).to_be_visible()
    expect(page.locator("#signs")).to_contain_text("265")
    tab(page, "A deck")
    assert not agrees("#legality")["legal"]
    expect(page.locator("#legality")).to_contain_text("each(common) <= 10")
    tab(page, "Count")
    page.select_option("#starter", "caps")
    tab(page, "Check")
    tab(page, "A claimed total")
    page.fill("#claim", "310")
    assert agrees("#verdict", "--claim 310")["count"] == "575"
    expect(page.locator("#verdict")).to_contain_text("stopped-early")


def test_what_was_typed_survives_a_reload_and_a_restart(open_page, start_server):
    first = start_server()
    page = open_page(first.url)
    page.fill("#format", 'rules = ["size = n"]\n[parameters]\nn = 1')
    upload(page, "#pool", "cards.csv", "name,max\nFox,2\nOwl,3\n")
    page.get_by_label("n", exact=True).fill("3")
    expect(page.locator("#total .headline")).to_have_text("3")
    first.stop()
    page.get_by_label("n", exact=True).fill("4")
    expect(page.locator("#total .error")).to_contain_text("genfunc serve")
    start_server(first.port)
    page.locator("#total").get_by_role("button", name="Try again").click()
    expect(page.locator("#total .headline")).to_have_text("2")
    tab(page, "Odds")
    page.fill("#event", "burn >= 2")
    page.reload()
    expect(page.locator("#event")).to_have_value("burn >= 2")
    tab(page, "Count")
    expect(page.locator("#total .headline")).to_have_text("2")
    expect(page.get_by_label("n", exact=True)).to_have_value("4")


def test_the_keyboard_reaches_each_view_and_a_phone_needs_no_side_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.keyboard.press("Tab")
    for answer in ("#breakdown .grid", "#curve svg", "#signs .worksheet"):
        expect(page.locator(answer)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.keyboard.press("ArrowRight")
