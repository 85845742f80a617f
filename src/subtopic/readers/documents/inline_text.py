"""Plain text for formatting that changes the meaning: scripts, symbol fonts and numbering."""

import re

# Deleted text stays, between these delimiters, as in GitHub Flavored Markdown.
STRIKETHROUGH_DELIMITER = "~~"

_SCRIPT_CHARACTERS = "0123456789+-−"
_SUPERSCRIPTS = str.maketrans(_SCRIPT_CHARACTERS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SUBSCRIPTS = str.maketrans(_SCRIPT_CHARACTERS, "₀₁₂₃₄₅₆₇₈₉₊₋₋")
# Ordinal suffixes, bracketed references and marks are unambiguous on the baseline.
_BASELINE_SAFE = re.compile(r"st|nd|rd|th|er?|re|ème|TM|\[.*\]|\W*")

# Adobe's Symbol encoding, codes 0x20 to 0x7E and 0xA1 to 0xE5.
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
        "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(
    enumerate(
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xA1,
    )
) | {0xF1: "⟩", 0xF2: "∫"}  # fmt: skip
# The bullets, arrows, check boxes and faces that word processors insert.
_SYMBOL_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(
        zip(b"JKLlno\xa7\xa8\xd8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", "☺😐☹●■☐▪☐➢←→➔✗✓☒☑", strict=True)
    ),
    "wingdings 2": dict(zip(b"OPQRST\xa3", "✗✓☒☑☒☒☐", strict=True)),
}
_PRIVATE_USE_OFFSET = 0xF000
_ROMAN_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50}
_ROMAN_NUMERALS |= {"xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_MAX_NON_DECIMAL_NUMBER = 3_999


def format_script(text: str, is_superscript: bool) -> str:
    """Return a superscript or subscript so that it stays distinct from its base: `10⁶`, `x^n`."""
    script = text.strip()
    if script and not script.strip(_SCRIPT_CHARACTERS):
        return text.translate(_SUPERSCRIPTS if is_superscript else _SUBSCRIPTS)
    if _BASELINE_SAFE.fullmatch(script):
        return text
    operator = "^" if is_superscript else "_"
    return text.replace(script, operator + parenthesize_operand(script), 1)


def parenthesize_operand(text: str) -> str:
    """Return `text` in parentheses, unless it is one word or already has them."""
    is_enclosed = text.startswith("(") and text.find(")") == len(text) - 1
    return text if text.isalnum() or is_enclosed else f"({text})"


def decode_symbols(text: str, font: str) -> str:
    """Return the characters that `text` displays in `font`, if it is a known symbol font."""
    if (characters := _SYMBOL_FONTS.get(font.lower())) is None:
        return text
    return "".join(
        characters.get(ord(character))
        or characters.get(ord(character) - _PRIVATE_USE_OFFSET, character)
        for character in text
    )


def format_list_number(number: int, style: str) -> str:
    """Format `number` in the `style` that HTML's `type` attribute names: 1, a, A, i or I."""
    if style.lower() not in ("a", "i") or not 0 < number <= _MAX_NON_DECIMAL_NUMBER:
        return str(number)
    if style.lower() == "a":
        repeat_count, index = divmod(number - 1, 26)
        return chr(ord(style) + index) * (repeat_count + 1)
    numeral = ""
    for letters, value in _ROMAN_NUMERALS.items():
        repeat_count, number = divmod(number, value)
        numeral += letters * repeat_count
    return numeral if style.islower() else numeral.upper()
