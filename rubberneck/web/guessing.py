"""The encoding of a body that declares none and is not valid UTF-8."""

import re

# Python's names for the encodings that browsers consider, with the web's.
_CANDIDATES = {
    "cp1252": "windows-1252",
    "cp1250": "windows-1250",
    "iso8859-2": "iso-8859-2",
    "cp1251": "windows-1251",
    "koi8-r": "koi8-r",
    "cp866": "ibm866",
    "cp1253": "windows-1253",
    "cp1254": "windows-1254",
    "cp1255": "windows-1255",
    "cp1256": "windows-1256",
    "cp1257": "windows-1257",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "euc_jis_2004": "euc-jp",
    "cp949": "euc-kr",
    "gb18030": "gbk",
    "big5hkscs": "big5",
}
_SAMPLE_BYTES = 32_768
_RUN = re.compile(rb"[^<>\n]+")
_HIGH = re.compile(r"[^\x00-\x7f]")
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
# The letters of each Western language. Text in another code page mixes them in ways that none of these does.
_ALPHABETS = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúñüçàèòï", "áàâãçéêíóôõúü", "àèéìòù", "åäöæøéü", "äöšž", "áðéíóúýþæö")
_PUNCTUATION = "\xa0\xad’‘“”„–—…•·´«»®™©°"


def guess(body: bytes) -> str:
    """The WHATWG name of the likeliest encoding."""
    # Markup says nothing of the encoding, and would drown the text that does.
    sample = b"\n".join(run for run in _RUN.findall(body) if not run.isascii())
    if _mostly_utf8(sample):
        return "utf-8"
    if len(sample) > _SAMPLE_BYTES:
        sample = sample[: max(sample.rfind(b" ", 0, _SAMPLE_BYTES), sample.rfind(b"\n", 0, _SAMPLE_BYTES), 0) or None]
    if _looks_western(sample[:_SAMPLE_BYTES].decode("cp1252", "replace")):
        return "windows-1252"

    # charset-normalizer misreads a sentence or two of Chinese or Japanese too often.
    import chardet

    best = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False)["encoding"]
    return _CANDIDATES.get(best or "", "windows-1252")


def _mostly_utf8(sample: bytes) -> bool:
    """A stray byte or a cut character does not change the encoding of the rest."""
    text = sample.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad >= 2 * bad


def _looks_western(text: str) -> bool:
    """Whether accented letters sit among plain ones and belong together, and signs stand apart from words."""
    letters: list[str] = []
    odd = 0
    words = [word for word in _WORD.findall(re.sub(f"[{_PUNCTUATION}]", " ", text)) if not word.isascii()]
    for word in words:
        high = _HIGH.findall(word)
        signs = any(not (char.isalpha() or char in "¿¡²³") for char in high) or "³" in word[:-1]
        if (len(word) > 2 and signs) or (len(high) > 2 and len(high) > 0.6 * len(word)) or "\ufffd" in word:
            odd += 1
        letters += [char.lower() for char in high if char.isalpha() and char not in "ªºµ"]
    foreign = min(sum(letter not in alphabet for letter in letters) for alphabet in _ALPHABETS)
    # Names and loan words bring a few letters from other languages.
    rare_accents = len(letters) < 0.03 * len(text) or len(letters) < 5
    return odd <= 0.05 * len(words) and (foreign <= 0.1 * len(letters) or rare_accents)
