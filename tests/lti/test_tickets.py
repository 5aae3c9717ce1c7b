from residuo.integrations.lti import tickets


def test_tickets_hold_a_bounded_amount_and_the_oldest_go_first(monkeypatch):
    monkeypatch.setattr(tickets, "MOST_BYTES", 2500)
    held, hint = tickets.Tickets(), "a" * 1000
    for _ in range(5):  # one that has been used takes no room
        assert held.get(held.put(hint), once=True) == hint
    keys = [held.put(hint) for _ in range(3)]
    assert [held.get(key) for key in keys] == [None, hint, hint]
