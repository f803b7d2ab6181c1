"""Edit rules, which turn a word into its lemma apart from letter case."""

from typing import NamedTuple


class EditStep(NamedTuple):
    removed: str
    added: str
    kept: int  # the number of letters after it that stay as they are


class Edit(NamedTuple):
    """A change before the stem, which may have any length, and changes after it.

    From `walked` to `walk`, nothing changes before the stem, and the one step is `("ed", "", 0)`.
    """

    removed: str
    added: str
    steps: tuple[EditStep, ...]

    @classmethod
    def between(cls, word: str, lemma: str) -> "Edit | None":
        """For a word and a lemma in lower case. None if the two share no letter."""
        from difflib import SequenceMatcher  # late: only training needs it

        stem, *later = SequenceMatcher(None, word, lemma, autojunk=False).get_matching_blocks()
        if not stem.size:
            return None
        steps, before = [], stem
        for block in later:
            removed = word[before.a + before.size : block.a]
            added = lemma[before.b + before.size : block.b]
            if removed or added:
                steps.append(EditStep(removed, added, block.size))
            before = block
        return cls(word[: stem.a], lemma[: stem.b], tuple(steps))

    def apply(self, word: str) -> str | None:
        """None if the word lacks the letters to remove, or would have no stem left."""
        stem_start, end, ending = len(self.removed), len(word), ""
        for removed, added, kept in reversed(self.steps):
            start = end - kept - len(removed)
            if start < 0 or word[start : end - kept].lower() != removed:
                return None
            end, ending = start, added + word[end - kept : end] + ending
        if end <= stem_start or word[:stem_start].lower() != self.removed:
            return None
        return self.added + word[stem_start:end] + ending
