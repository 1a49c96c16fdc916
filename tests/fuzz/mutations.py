"""Mutations that keep JSON and XML well formed, since a flipped byte seldom gets past their parsers."""

import copy
import json
import random
import re

import atheris
from lxml import etree

ODD_TEXT = [
    *("", " ", "\n", "\r", "\t", "\0", "\x1b[0m", "\x1c", "\x85", "\xad", "\u0301", "\u2028", "\ufeff", "\ue000"),
    *("ﬁ", "ß", "İ", "²", "٣", "大 阪", "🌱", "-\n", ".", "..", "/", "\\", ":", "a:b", "{", "}", "%", "*", "["),
    *("0", "-1", "1e999", "nan", "9" * 30, "9" * 5000, "x" * 300, "http://[", "https://example.org/", "2021-13-45"),
]
ODD_VALUES = [None, True, False, 0, 1, -1, 16, 4096, 65535, 1 << 40, 1 << 70, 0.5, float("inf"), [], {}, [[]], "\ud800"]


def mutator(seeds, tokens):
    def mutate(data, most, seed):
        chance = random.Random(seed)
        # A package's members are parted by NUL, and so are the fields of other targets.
        parts = data.split(b"\0")
        (at,) = chance.choices(range(len(parts)), [min(len(part), 3000) + 1 for part in parts])
        part, way = parts[at], chance.random()
        try:
            if way < 0.65 and part.lstrip()[:1] in (b"[", b"{"):
                parts[at] = _json(part, chance, tokens)
            elif way < 0.65 and part.startswith(b"<"):
                parts[at] = _xml(part, chance, tokens)
        except (ValueError, RecursionError, etree.XMLSyntaxError):
            pass
        if parts[at] == part:
            if chance.random() < 0.5:
                cut, other = chance.randint(0, len(part)), chance.choice(seeds)
                borrowed = other[(start := chance.randrange(len(other) + 1)) : start + chance.randint(1, 60)]
                new = chance.choice([borrowed, chance.choice([*tokens, *ODD_TEXT]).encode()])
                parts[at] = part[:cut] + new + part[cut + chance.choice([0, 0, 1, 8]) :]
            else:
                parts[at] = atheris.Mutate(part, len(part) + 64)
        return b"\0".join(parts)[:most]

    return mutate


def _json(data, chance, tokens):
    try:
        values = [json.loads(data)]
    except ValueError:
        values = [json.loads(line) for line in data.splitlines()]
    slots, pending = [], [values]
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            slots.append((holder, key))
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])
    if not slots:
        return data
    for _ in range(chance.randint(1, 3)):
        (holder, key), (other, name) = chance.choice(slots), chance.choice(slots)
        namesakes = [each[named] for each, named in slots if named == key]
        text, value = chance.choice([*tokens, *ODD_TEXT]), holder[key]
        match chance.randrange(7):
            case 0:
                holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
            case 1 | 2 if isinstance(value, str):
                cut = chance.randint(0, len(value))
                holder[key] = chance.choice([text, value[:cut] + text + value[cut:]])
            case 1 | 2 if isinstance(value, int):
                holder[key] = chance.choice([0, 1, 1 << 40, value + chance.randint(-20, 20)])
            case 3:
                holder[key] = copy.deepcopy(chance.choice(namesakes))
            case 4 if isinstance(holder, dict):
                holder[chance.choice([text, str(name)])] = copy.deepcopy(other[name])
            case 4:
                holder.append(copy.deepcopy(value))
            case 5:
                del holder[key]
                break
            case _:
                holder[key] = copy.deepcopy(other[name])
    return "\n".join(json.dumps(value, separators=(",", ":")) for value in values).encode()


def _xml(data, chance, tokens):
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    words = [token for token in tokens if re.fullmatch(r"[A-Za-z][\w-]*", token)] or ["p"]
    for _ in range(chance.randint(1, 4)):
        elements = list(root.iter(etree.Element))
        element, other = chance.choice(elements), chance.choice(elements)
        name = etree.QName(etree.QName(element).namespace, chance.choice(words))
        text = chance.choice([chance.choice(words), *(each for each in ODD_TEXT if each.isprintable())])
        match chance.randrange(7):
            case 0:
                element.tag = name
            case 1:
                etree.SubElement(element, name).text = text
            case 2:
                element.set(chance.choice([name, *element.keys()]), text)
            case 3:
                element.set(name, chance.choice(words))
            case 4:
                element.text = (element.text or "") + text
            case 5:
                element.append(copy.deepcopy(other))
            case 6 if element is not root:
                element.getparent().remove(element)
    return etree.tostring(root)
