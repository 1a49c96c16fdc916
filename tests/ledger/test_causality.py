"""Vector clocks agree with a plain walk through the parents."""

import random
import time

import pytest

from cite2site.ledger.causality import Causality
from cite2site.ledger.events import FactRemoved


def event(name, parents):
    clock = max((each.clock for each in parents), default=0) + 1
    return FactRemoved("fee", id=name, clock=clock, parents=tuple(each.id for each in parents))


def ordered(events):
    return sorted(events, key=lambda each: (each.clock, each.id))


@pytest.mark.parametrize("seed", range(40))
def test_an_event_is_unseen_unless_a_later_one_descends_from_it(seed):
    dice, events, ancestors = random.Random(seed), [], {}
    clones = [{} for _ in range(dice.randint(2, 6))]
    for _ in range(120):
        clone = dice.choice(clones)
        if dice.random() < 0.4:
            clone |= dice.choice(clones)
            continue
        named = {parent for each in clone.values() for parent in each.parents}
        events.append(new := event(f"{dice.random()}", [each for key, each in clone.items() if key not in named]))
        ancestors[new.id], clone[new.id] = set(clone), new
    causality = Causality(ordered(events))
    for _ in range(60):
        some = ordered(dice.sample(events, dice.randint(1, 6)))
        assert causality.unseen(some) == [a for a in some if not any(a.id in ancestors[b.id] for b in some)]


def test_a_lost_event_is_taken_to_have_seen_what_came_before_it():
    first = event("a", [])
    last = event("c", [event("b", [first])])
    assert Causality([first, last]).unseen([first, last]) == [last]


def test_the_cost_follows_the_events_where_some_branch_is_always_open():
    def seconds(count):
        events = [event("a", []), event("b", [])]
        for number in range(count):
            events += [event(f"a{number}", events[-3:-1]), event(f"b{number}", events[-1:])]
        events, began = ordered(events), time.process_time()
        assert len(Causality(events).unseen(events)) == 2
        return time.process_time() - began

    assert seconds(40_000) < 24 * seconds(5_000)
