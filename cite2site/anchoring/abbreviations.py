"""The full stops that end no sentence. Receipts and claims hash whole sentences, so their lists must not change."""

from itertools import groupby

_ALWAYS = "Mr Ms Dr St No vs al cf pp Mrs Fig Vol Art Sec Inc Ltd Gen Sen Rep Gov"


def full_stop(more: str = "") -> str:
    """A pattern for one that follows no initial and no abbreviation, of the usual ones or of `more`."""
    # All that one look-behind allows must be of one length.
    lists = ("|".join(words) for _, words in groupby(sorted(f"{_ALWAYS} {more}".split(), key=len), len))
    return r"\." + "".join(rf"(?<!\b(?:{words})\.)" for words in ("[A-Za-z]", *lists))
