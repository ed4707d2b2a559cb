"""Which incidents are news, in the histories that are hard to bring about with builds."""

from datetime import datetime, timedelta

from driftgauge.findings import Incident
from driftgauge.notify.ledger import History, Thread
from driftgauge.notify.news import find_news

OPENED, RESOLVED, BOTH = ("opened",), ("resolved",), ("opened", "resolved")


def day(number):
    return None if number is None else datetime(2026, 1, 1) + timedelta(days=number)


def incident(name, first, last, is_open=True, rule="feature_drift", subject="spend"):
    times = (day(first), day(first), day(last), None if is_open else day(last + 1))
    return Incident(name, "churn", rule, subject, "all", "all", "ticket", *times, 1, 0.5, 0.2, "Why.", "Do.")


def thread(name, first, last, sent=(), pending=(), rule="feature_drift"):
    return Thread(name, rule, "spend", day(first), day(last), 0.2, set(pending), set(sent))


def news(incidents, *threads, traffic=20, labels=20):
    history = History({t.incident_id: t for t in threads}, {"traffic": day(traffic), "labels": day(labels)})
    return [
        (item.events, item.incident and item.incident.incident_id, [t.incident_id for t in item.threads])
        for item in find_news(incidents, history, ["page", "ticket"])
    ]


def test_a_problem_that_returns_is_not_announced_again():
    told = thread("a", 1, 3, sent=BOTH)
    assert news([incident("a", 1, 25)], told) == []
    assert news([incident("a", 1, 25, is_open=False)], told) == []


def test_a_problem_keeps_its_thread_when_its_start_moves_past_the_announcement():
    told = thread("a", 1, 2, sent=OPENED)
    assert news([incident("b", 10, 21)], told) == []
    assert news([incident("b", 10, 21, is_open=False)], told) == [(RESOLVED, "b", ["a"])]


def test_a_problem_split_in_two_resolves_when_both_halves_have():
    told = thread("a", 1, 2, sent=OPENED)
    assert news([incident("b", 12, 21), incident("a", 1, 5, is_open=False)], told) == []


def test_problems_joined_into_one_resolve_in_one_message():
    told = [thread("a", 1, 2, sent=OPENED), thread("b", 9, 10, sent=OPENED)]
    assert news([incident("c", 0, 21, is_open=False)], *told) == [(RESOLVED, "c", ["a", "b"])]


def test_a_later_problem_with_the_same_subject_is_news():
    assert news([incident("b", 15, 21)], thread("a", 1, 3, sent=BOTH)) == [(OPENED, "b", ["b"])]


def test_another_column_is_news_unless_it_has_taken_over_the_same_incident():
    told, other = thread("a", 1, 2, sent=OPENED), incident("b", 1, 21, subject="tenure")
    assert news([incident("a", 1, 21), other], told) == [(OPENED, "b", ["b"])]
    assert news([other], told) == []


def test_old_incidents_uncovered_by_a_lower_threshold_are_not_news():
    assert news([incident("a", 3, 5, is_open=False)]) == []


def test_an_incident_in_old_windows_is_news_if_their_labels_have_only_now_matured():
    late = incident("a", 3, 5, is_open=False, rule="task_metric")
    assert news([late], labels=2) == news([late], labels=None) == [(BOTH, "a", ["a"])]
    assert news([late], labels=10) == []


def test_an_incident_that_vanishes_is_closed_whether_or_not_its_opening_got_through():
    assert news([], thread("a", 21, 21, sent=OPENED, rule="stale_log")) == [(RESOLVED, None, ["a"])]
    assert news([], thread("a", 21, 21, pending=OPENED, rule="stale_log")) == [(BOTH, None, ["a"])]


def test_an_undelivered_opening_follows_its_incident_to_a_new_id():
    assert news([incident("b", 2, 21)], thread("a", 1, 20, pending=OPENED)) == [(OPENED, "b", ["a"])]


def test_an_undelivered_resolution_is_held_while_the_problem_is_back():
    assert news([incident("a", 1, 21)], thread("a", 1, 5, sent=OPENED, pending=RESOLVED)) == []
