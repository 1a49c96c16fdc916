"""What a document says of its structure, in its own words."""


def headings(document):
    return [(document.text[each.start : each.end], each.level) for each in document.headings()]


def inactive(document):
    return [(document.text[each.start : each.end], each.kind) for each in document.inactive(0, len(document.text))]


def names(document, words):
    start = document.text.index(words)
    setting = document.setting(start, start + len(words))
    return setting and setting.names


def unit(document, kind, words):
    start = document.text.index(words)
    return document.passage(*document.around(kind, start, start + len(words)))
