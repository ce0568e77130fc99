"""Whether a model can read a text. It gives a vector for any text, but for one that it cannot read, a chance one."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from tokenizers import CompiledTokenizer

from site_builder.snapshot.search.text import UNSPACED

_TOKENS_OF_A_KNOWN_SCRIPT = 1000
"""An English model has the letters of other scripts, and a few hundred Chinese characters, but not their words."""
_SAMPLED_TOKENS = 16_000
_LETTERS_PER_TOKEN = 3
"""A vocabulary holds the words of its languages whole or in long pieces, and spells others out."""
_WORD = re.compile(rf"(?P<unspaced>[{UNSPACED}])|[^\W\d_{UNSPACED}][^\W_{UNSPACED}]*")


class Vocabulary:
    def __init__(self, tokenizer: CompiledTokenizer) -> None:
        self._tokenizer = tokenizer
        size = tokenizer.get_vocab_size()
        step = size // _SAMPLED_TOKENS + 1
        words = (_WORD.search(tokenizer.decode([token])) for token in range(0, size, step))
        counts = Counter(_script(word[0][0]) for word in words if word)
        self._scripts = {script for script, count in counts.items() if count * step >= _TOKENS_OF_A_KNOWN_SCRIPT}

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids)

    def knows_script(self, text: str) -> bool:
        """That of most of its words."""
        return _most([_script(word[0][0]) in self._scripts for word in _WORD.finditer(text)])

    def knows_words(self, text: str) -> bool:
        """Most of them."""
        return _most([self._knows(word) for word in _WORD.finditer(text)])

    def _knows(self, word: re.Match[str]) -> bool:
        if _script(word[0][0]) not in self._scripts:
            return False
        return bool(word["unspaced"]) or self.count_tokens(word[0]) <= max(1, len(word[0]) / _LETTERS_PER_TOKEN)


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


@lru_cache(maxsize=8192)
def _script(letter: str) -> str:
    return unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").partition(" ")[0]
