"""What `check` reports about a derivation."""

import html
import json
import re
from fractions import Fraction
from math import comb, factorial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genfunc.api.check import check
from genfunc.cli import main
from genfunc.errors import InputError, LimitError
from genfunc.kernels.digits import to_text, with_separators

SHEET = """\
Thirteen kinds, fourteen slots.
C(14 + 12, 12) = C(22, 12) = 9,657,700
Too many of one of the ten:
6 * C(8 + 12, 12) = 6 * C(20, 12) = 10 * 125,970 = 1,259,700
50,388 + 587,860 + 77220 = 1,897,948
In general, C(n, k) = n! / (n - k)!k!
816 * 7,775,079 = 6,344,464,464
"""


def test_slips_show_line_values_odd_link_and_repair():
    result = check(text=SHEET)
    assert not result.ok and not result
    assert result.checked == 7
    assert [(slip.line, slip.odd, slip.repair) for slip in result.slips] == [
        (2, "C(22, 12)", "C(26, 12)"),
        (4, None, "10 * C(20, 12)"),
        (5, None, "50,388 + 587,860 + 1,259,700"),
    ]
    assert (result.slips[0].left_value, result.slips[0].right_value) == (9657700, 646646)
    assert [each.line for each in result.skipped] == [6]
    assert "C(26, 12) would fit" in str(result)


@pytest.mark.parametrize(
    ("text", "odd"),
    [
        ("C(18, 5) = 18*17*16*15/24 = 3,060", ["C(18, 5)"]),
        ("C(18, 4) = 18*17*16*15/24 = 3,600", ["3,600"]),
        ("1 + 1 = 3 = 2 = 5 = 2", ["3", "5"]),
        ("1 + 1 = 3", [None]),
        ("20 = 6*5*4 / 3*2*1 = 80", ["80"]),
        ("1/3 = 0.3 = 34%", ["34%"]),
        ("C(5, 2) = n!/(k!(n-k)!) = 11", [None]),
    ],
)
def test_odd_one_out(text, odd):
    assert [slip.odd for slip in check(text=text).slips] == odd


@pytest.mark.parametrize(
    "text",
    [
        "10/3 = 4",
        "2/3 = 0.665",
        "1/8 = 0.14",
        "8/2*2 = 2",
        "6! / 5!2! = 12",
        "0.1 + 0.2 = 0.4",
        "0.5 × 0.5 = 0.21",
        "C(60, 7) = 386,000,000",
        "C(60, 7) ≈ 387,000,000",
        "C(4, 2) × 100 ≈ 1000",
        "2^64 ≈ 10^21",
        "1/8 = 0.125%",
        "2^100 = 2^100 + 1",
        "3 + 4 = 7 × 2",
    ],
)
def test_near_misses_are_slips(text):
    assert len(check(text=text).slips) == 1


@pytest.mark.parametrize("text", ["1/8 = 0.12", "1/8 = 0.13", "2^10 ≈ 1000", "2^64 ≈ 10^19"])
def test_roundings_hold(text):
    assert check(text=text).ok


SAMPLES = json.loads((Path(__file__).parent / "worksheets.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_samples(sample):
    result = check(text=sample["text"])
    assert [slip.line for slip in result.slips] == sample["slips"]
    assert result.checked >= sample["min_checked"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1001 - 504 = «497» + 21 = 518", "runs on"),
        ("4/52 = «7.6»%", "cut short"),
        ("2/3 = 0.«666»", "cut short"),
        ("2598960/3744 = «694»", "cut short"),
        ("7/3 = «2».3333333333333335", "float"),
        ("20/3 = «7»", "rounded"),
        ("(18*100)/40 = «45»%", "already scaled"),
        ("19.3 + 17.2 = «36.5»%", "already scaled"),
        ("20% + 30% = «50»", "plain number"),
        ("8*7*6/3*2*1 = «56»", "whole product"),
        ("10!/6!*4! = «210»", "whole product"),
        ("32 / 2 = $«16» million", "millions"),
    ],
)
def test_loose_writing_is_tested_and_no_slip(text, reason):
    result = check(text=text.replace("«", "").replace("»", ""))
    assert result.ok and not result.skipped and result.checked == text.count("=")
    (loose,) = result.as_json()["loose"]
    assert reason in loose["reason"] and "Loose" in str(result)
    assert check(text=text.replace("«", "1").replace("»", "")).slips


@pytest.mark.parametrize(
    ("text", "checked", "slips"),
    [
        ("A = C(11, 5) = 463\nB = 252\nA - B = 211\nA + B = 714", 3, [1]),
        ("Total = 20 * 575 = 11,500\n2 * Total = 23,100", 2, [2]),
        ("Let n be 11. Then C(n, 2) = 56.", 1, [1]),
        ("Let $n = 4$. Then $\\sum_{k=0}^n \\binom{n}{k} = 2^n$.", 1, []),
        ("N_1 = 20, N_2 = 575\nN_1 × N_2 = 11,600", 1, [2]),
        ("p = 4/52 ≈ 0.077\n13p = 1\n1 - p = 0.923", 3, []),
        ("P(A) = 0.3\n1 - P(A) = 0.6", 1, [2]),
        ("F(x) = (1 + x + x^2)^4\n[x^5] F(x) = 17", 1, [2]),
        ("For n = 5, C(n, 2) = 11.\nFor n = 6, C(n, 2) = 15.", 2, [1]),
        ("- A = 462\n- B = 252\n- C = A - B = 220", 1, [3]),
        ("Good hands = 30\nAll hands = 120\nChance = good hands / all hands = 30%", 1, [3]),
        ("k = 9\nΣ(k=1..3) k = 6", 1, []),
        ("x = 10 - 4\nx = 7", 1, [2]),
        ("|A| = 462, |B| = 252, |A ∩ B| = 21\n|A ∪ B| = |A| + |B| - |A ∩ B| = 694", 1, [2]),
        ("|A|=5\n|B|=7\n13 = |A| + |B|\n|A| + |B| = 12", 2, [3]),
        (r"$\lvert S \rvert = 9$, $\left| A \cap B \right| = 4$: $|S| - |A \cap B| = 6$", 1, [1]),
        ("| Set | Size |\n| first | |A| = 5 |\n| both | 2 × |A| = 11 |", 1, [3]),
        ("P(no ace) = 0.659\nP(an ace) = 1 - P(no ace) = 0.441", 1, [2]),
        # None of these may be tested on the value that the name had before.
        ("x = 5\nSolve 2x + 3 = 17. So x = 7.", 0, []),
        ("2x = 10, so x = 5.\nNext, 3x = 12.", 0, []),
        ("x = 2 or x = 3, so x^2 = 4", 0, []),
        ("n = 1, 2, 3 gives 2n = 6", 0, []),
        ("The work of A and B = 1/2\n2B = 7", 0, []),
        ("P(none) = 0.6" + "\n" * 9 + "1 - P(none) = 0.65", 0, []),
        ("P(hit) = 4/52\nThen P(hit) = 4/51\nP(hit) × P(hit) = 0.006", 0, []),
        ("Unit cost = 5\ncost * 2 = 100", 0, []),
        ("m = 5\n100 + 150 = 250m", 0, []),
        ("P(X = 2) = 0.3\nX + 1 = 5", 0, []),
    ],
)
def test_named_values(text, checked, slips):
    result = check(text=f"{text}\n\nAnd: 1 + 1 = 2")
    assert (result.checked - 1, [slip.line for slip in result.slips]) == (checked, slips)


def test_a_wrong_expansion_names_its_term():
    (slip,) = check(text="(1 + x + x^2)^2 = 1 + 2x + 4x^2 + 2x^3 + x^4").slips
    assert (slip.term, slip.left_value, slip.right_value) == ("x^2", 3, 4)
    assert slip.repair == "1 + 2x + 3x^2 + 2x^3 + x^4"


MARKED = (
    "# <b>Odds</b> &amp; <script>\r\n"
    "- **So** $\\frac{1}{3} \\approx 0.33$, and 2²&nbsp;&#61; 5.\r\n"
    "> `4/52` == 7.6%, and C(5,2) which is 10; x + y = 3\r\n"
    "choose(4, 2)\r\n## [1] 6\r\n\r\n"
    "| a | 10 |\r\n| b | 20 |\r\n| Total | **35** |"
)


def test_each_sign_knows_its_place_in_the_original():
    signs = check(text=MARKED).signs
    assert [(MARKED[sign.start : sign.end], sign.verdict, sign.repair) for sign in signs] == [
        ("\\approx", "holds", None),
        ("&#61;", "slip", "4"),
        ("==", "loose", None),
        ("which is", "holds", None),
        ("=", "skipped", None),
        ("## [1]", "holds", None),
        ("35", "slip", "30"),
    ]
    for sign in signs:
        line = MARKED.split("\r\n")[sign.line - 1]
        assert line[sign.column - 1 :].startswith(MARKED[sign.start : sign.end])


def test_html_is_the_text_with_its_signs_marked():
    page = check(text=MARKED).to_html()
    assert "<script>" not in page and "<b>" not in page
    classes = re.findall(r'<mark class="(\w+)"', page)
    assert classes == ["holds", "slip", "loose", "holds", "skipped", "holds", "slip"]
    assert re.findall(r"← (\d+) would fit</ins>", page) == ["4", "30"]
    marked = re.sub(r"<ins.*?</ins>", "", page[page.index("<pre") : page.index("</pre>")])
    assert html.unescape(re.sub(r"<[^>]*>", "", marked)) == MARKED.replace("\r", "")


def test_decimal_commas_follow_the_rest_of_the_text():
    assert check(text="1/2 = 0,5\n9/8 = 1,125").ok
    assert not check(text="1/2 = 0.5\n9/8 = 1,125").ok


def test_numbers_of_thousands_of_digits():
    number = factorial(3000)
    assert check(text=f"3000! = {with_separators(number)}").ok
    result = check(text=f"3000! = {to_text(number + 1)}")
    assert result.slips[0].right_value == number + 1
    assert len(repr(result)) < 2000
    assert result.as_json()["slips"][0]["left_value"] == to_text(number)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, ending, encoding):
    path = tmp_path / "sheet.md"
    path.write_bytes(SHEET.replace("*", "×").replace("\n", ending).encode(encoding))
    assert [slip.line for slip in check(path).slips] == [2, 4, 5]


def test_markup_over_several_lines_keeps_line_numbers():
    text = '<div\nclass="a">\n\\[\n\\underbrace{1 +\n1}_{\\text{two}}\n= 2\n\\]\n\n\f1 + 1 = 3'
    assert [slip.line for slip in check(text=text).slips] == [9]


def test_nothing_to_check_is_an_error_that_lists_what_was_skipped():
    with pytest.raises(InputError, match=r"nothing to check(.|\n)*line 2.*too large"):
        check(text="No sums here.\n9^9^9 = 1")


def test_too_long_a_text_is_refused():
    with pytest.raises(LimitError, match="5,000,000"):
        check(text="1 = 1 " * 10**6)


@pytest.mark.parametrize(
    "text", ["(" * 5000 + "1" + ")" * 5000, "-" * 5000 + "1", "1" + "^1" * 5000, "3" + "!" * 5000]
)
def test_deep_nesting_is_skipped(text):
    result = check(text=f"{text} = 7\n\nAnd 1 + 1 = 2")
    assert (result.checked, len(result.skipped)) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give one derivation"),
        ({"source": 5}, "path"),
        ({"text": 5}, "derivation itself"),
        ({"source": "2 + 2 = 4"}, "text="),
        ({"source": "summoner-wars/tundra-orcs"}, "--claim"),
        ({"caps": [1, 2]}, "--claim"),
        ({"text": "1 = 1", "claim": 1}, "only one"),
    ],
)
def test_wrong_calls(arguments, message):
    with pytest.raises(InputError, match=message):
        check(**arguments)


def test_command(tmp_path, capsys):
    path = tmp_path / "sheet.txt"
    path.write_text(SHEET)
    assert main(["check", str(path), "--json"]) == 1
    data = json.loads(capsys.readouterr().out)
    assert (data["ok"], data["checked"]) == (False, 7)
    assert [slip["line"] for slip in data["slips"]] == [2, 4, 5]
    assert [each["line"] for each in data["skipped"]] == [6]
    path.write_text("1 + 1 = 2")
    assert main(["check", str(path)]) == 0
    path.write_text("")
    assert main(["check", str(path)]) == 2


FRAMES = [
    "{}",
    "- {}",
    "3. {}.",
    "In 2014 we found {} decks.",
    "| Orcs | {} | 7 |",
    "**{}**",
    "({})",
]


@st.composite
def chains(draw):
    """A right chain as a template, and the numbers that go into it."""
    n, times = draw(st.integers(9, 40)), draw(st.integers(2, 30))
    k, less = draw(st.integers(2, n // 2 - 2)), draw(st.integers(1, 30))
    is_latex = draw(st.booleans())
    spellings = ["C({}, {})", "choose({},{})", "({} choose {})", "{}C{}"]
    choice = r"\binom{{{}}}{{{}}}" if is_latex else draw(st.sampled_from(spellings))
    by = draw(st.sampled_from([r" \cdot ", r"\times"] if is_latex else [" * ", " × ", " x ", "·"]))
    minus = draw(st.sampled_from([" - ", " – ", "−"]))
    sign = " = " if is_latex else draw(st.sampled_from([" = ", "=", " == "]))
    template = sign.join([f"{{}}{by}{choice}{minus}{{}}", f"{{}}{by}{{}}{minus}{{}}", "{}"])
    numbers = [times, n, k, less, times, comb(n, k), less, times * comb(n, k) - less]
    template = draw(st.sampled_from(FRAMES)).format(f"${template}$" if is_latex else template)
    return template, numbers


@given(st.lists(chains(), min_size=1, max_size=5), st.booleans(), st.data())
def test_one_planted_slip_is_found_on_its_line(lines, separators, data):
    def text():
        spell = "{:,}".format if separators else str
        return "\n".join(template.format(*map(spell, numbers)) for template, numbers in lines)

    result = check(text=text())
    assert (result.checked, result.slips, result.skipped) == (2 * len(lines), (), ())
    line = data.draw(st.integers(0, len(lines) - 1))
    lines[line][1][data.draw(st.integers(0, 7))] += data.draw(st.integers(1, 2))
    (slip,) = check(text=text()).slips
    assert slip.line == line + 1
    assert slip.odd is not None and slip.repair is not None
    others = slip.left_value if slip.odd == slip.right else slip.right_value
    assert check(text=f"{slip.repair} = {Fraction(others)}").ok


NOTATION = r"""
0 1 2 10 3,060 0.5 1e5 % ! ^ * ** / // + - — = == ≈ ~ ( ) [ ] { } , . | $ $$ & _ ` x
C( P( \frac \binom \choose \\ \[ \] \text{ √ ⌊ ⌋ ² ½ … choose of in cards million
Σ \sum_{k=0}^ \prod [x^2] k n A is or which equals Total ... dhyper( sum( : ; ∞ 1:3 F(x) be Let
"""
PIECES = [*NOTATION.split(), " ", " ", " ", "  ", "\n", "\n", "## [1] ", "- ", " = "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text())
def test_any_text_gives_a_report(text):
    result = check(text=f"1 + 1 = 2.\n\n\nThen: {text}")
    assert result.checked >= 1
    assert json.dumps(result.as_json()) and str(result) and result.to_html()
    assert len(result.signs) == result.checked + len(result.skipped)
