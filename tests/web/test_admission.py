import threading

from werkzeug import Client, Response

from bot.web import admission
from bot.web.admission import Admission


def test_a_visitor_who_waits_for_a_worker_gives_up_the_turn(monkeypatch):
    monkeypatch.setattr(admission, "TURNS", 1)
    monkeypatch.setattr(admission, "MOST_WAITING_FOR_A_WORKER", 1)
    door, is_waiting, is_built = Admission(), threading.Event(), threading.Event()

    def page(environ, start_response):
        door.wait_until(lambda: is_waiting.set() or is_built.is_set(), seconds=200)
        return Response(status=200 if is_built.is_set() else 202)(environ, start_response)

    def visit():
        return Client(lambda *call: door.serve(page, *call)).get("/").status_code

    answers = []
    first = threading.Thread(target=lambda: answers.append(visit()), daemon=True)
    first.start()
    is_waiting.wait()
    assert visit() == 202  # It had the turn, and found no room to wait.
    is_built.set()
    first.join()
    assert answers == [200]
