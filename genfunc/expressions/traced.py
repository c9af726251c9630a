r"""Text that remembers, through every rewriting, where each of its characters came from.

>>> text = TracedText.of(r"1/3 \approx 0.3").sub(r"\\approx", "≈").sub(" ", "")
>>> text.text, text.span(3, 4)
('1/3≈0.3', (4, 11))
"""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TracedText:
    """A text, and for each character the start and end of what it stands for in the original."""

    text: str
    starts: "array[int]"
    ends: "array[int]"

    @classmethod
    def of(cls, original: str) -> "TracedText":
        """The original itself."""
        size = len(original)
        return cls(original, array("I", range(size)), array("I", range(1, size + 1)))

    @classmethod
    def joined(cls, parts: Iterable["TracedText"]) -> "TracedText":
        """The parts, one after another."""
        texts, starts, ends = [], array("I"), array("I")
        for part in parts:
            texts.append(part.text)
            starts += part.starts
            ends += part.ends
        return cls("".join(texts), starts, ends)

    def __getitem__(self, part: slice) -> "TracedText":
        return TracedText(self.text[part], self.starts[part], self.ends[part])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` was in the original."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        if start < len(self.text):
            return self.starts[start], self.starts[start]
        return (self.ends[-1], self.ends[-1]) if self.text else (0, 0)

    def standing_for(self, text: str, start: int, end: int) -> "TracedText":
        """Other text, each character of which stands for all of `self.text[start:end]`."""
        first, last = self.span(start, end)
        return TracedText(text, array("I", [first]) * len(text), array("I", [last]) * len(text))

    def sub(
        self, pattern: str | re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> "TracedText":
        """As `re.sub`. A group that the replacement repeats unchanged keeps its own places."""
        parts: list[TracedText] = []
        done = 0
        for match in re.finditer(pattern, self.text):
            new = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                parts += [self[done : match.start()], *self._replaced(match, new)]
                done = match.end()
        return TracedText.joined([*parts, self[done:]]) if parts else self

    def _replaced(self, match: re.Match[str], new: str) -> Iterator["TracedText"]:
        done = match.start()
        for group in range(1, match.re.groups + 1):
            start, end = match.span(group)
            if done <= start < end <= match.end() and match[group] in new:
                before, _, new = new.partition(match[group])
                yield self.standing_for(before, done, start)
                yield self[start:end]
                done = end
        yield self.standing_for(new, done, match.end())

    def map_lines(self, change: Callable[["TracedText"], "TracedText"]) -> "TracedText":
        """The text with each line changed, in order. `change` does not see the line's end."""
        parts = []
        for line in re.finditer(r"^.*", self.text, re.MULTILINE):
            parts += [change(self[line.start() : line.end()]), self[line.end() : line.end() + 1]]
        return TracedText.joined(parts)
