"""The server, over HTTP: whom it answers, what it can be made to read, and workers that die."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from genfunc.cli import main

ORCS = {"command": "count", "caps": "6,4,4,5,5", "size": "14"}
SLOW = {
    "command": "count",
    "caps": "nx4,500x3,9x7",
    "size": "3000",
    "parameters": {"n": "1000..9000"},
}


def request(server, method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request(
        method, path, body, {name.replace("_", "-"): v for name, v in headers.items()}
    )
    return connection.getresponse()


def ask(server, question):
    response = request(server, "POST", "/ask", json.dumps(question))
    assert response.status == 200, response.read()
    return json.loads(response.read().splitlines()[-1])


def text_file(text, name="format.toml"):
    return {"name": name, "text": text}


def wait_for(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it did not happen in 30 seconds")


def test_a_count_comes_with_its_command_and_downloads(server):
    reply = ask(server, ORCS)
    assert reply["number"] == {"short": "575", "full": "575"}
    assert reply["command"] == "genfunc count --caps 6,4,4,5,5 --size 14"
    assert (json.loads(reply["json"]), reply["csv"]) == ({"count": "575"}, "count\n575\n")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "cards.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://cards.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
@pytest.mark.parametrize("call", [("GET", "/"), ("POST", "/ask"), ("PUT", "/uploads/a")])
def test_another_host_or_origin_is_refused(server, headers, call):
    assert request(server, *call, json.dumps(ORCS), **headers).status == 403


def test_its_own_page_is_served_under_both_names(server):
    for host in (f"127.0.0.1:{server.port}", f"localhost:{server.port}"):
        response = request(server, "GET", "/", Host=host, Origin=f"http://{host}")
        assert response.status == 200
        assert "default-src 'self'" in response.getheader("Content-Security-Policy")


def test_only_the_page_s_own_files_are_served(server):
    assert request(server, "GET", "/main.js").status == 200
    assert request(server, "GET", "/../server.py").status == 404
    assert request(server, "GET", "/%2e%2e/server.py").status == 404


def test_an_estimated_table_offers_no_exact_value(server):
    question = {"command": "usage", "caps": "6,4,4", "size": "7", "estimate": True, "seed": "1"}
    cells = [cell for row in ask(server, question)["table"]["rows"] for cell in row["cells"]]
    assert cells
    assert all(cell["full"] == cell["short"] for cell in cells)


def test_a_side_table_or_a_folder_is_only_an_upload(start_server, tmp_path):
    server, sets = start_server(), "id,era\nA,Hidden\n"
    (tmp_path / "sets.csv").write_text(sets)
    with zipfile.ZipFile(tmp_path / "cards.zip", "w") as archive:
        archive.writestr("cards.json", '[{"name": "Fox", "max": 1, "set": {"id": "A"}}]')
        archive.writestr("../cards.csv", "name,max\nOwl,1\n")
    request(server, "PUT", "/uploads/1", (tmp_path / "cards.zip").read_bytes())
    format = text_file('[database]\ntables = { "set.id" = "sets.csv" }')
    question = {"command": "count", "format": format, "rules": ["only(set.era = Hidden)"]}
    for name in ("cards.zip", str(tmp_path / "cards.zip"), str(tmp_path)):
        pool = [{"name": name, "upload": "1"}]
        assert "set.era" in ask(server, {**question, "pool": pool})["error"]
    reply = ask(server, {**question, "pool": [*pool, text_file(sets, "sets.csv")]})
    assert reply["number"]["full"] == "2"
    assert "attach" in ask(server, {"command": "count", "format": text_file("pool = '.'")})["error"]
    assert sorted(os.listdir(tmp_path)) == ["cards.zip", "sets.csv"]
    assert not (tmp_path.parent / "cards.csv").exists()


def test_nothing_that_is_typed_names_a_file(server):
    cards, deck = server.folder / "cards.csv", server.folder / "deck.txt"
    cards.write_text("name,max\nHidden,2\n")
    deck.write_text("2 Hidden\n")
    (server.folder / "own.toml").write_text("hand = 1\ndraws = 1\n")
    for path in (cards.name, str(cards)):
        reply = ask(server, {"command": "usage", "format": text_file(f"pool = '{path}'")})
        assert "attach" in reply["error"]
        assert "Hidden" not in str(ask(server, {"command": "usage", "caps": path}))
    typed = text_file(str(deck), str(deck))
    assert "Hidden" not in str(ask(server, {"command": "deck", "decklist": typed}))
    assert "Hidden" not in str(ask(server, {"command": "validate", "caps": "2", "decklist": typed}))
    for question in (
        {"command": "count", "format": "own.toml"},
        {"command": "count", "pool": ["cards.csv"]},
        {"command": "count", "caps": "2", "plot": "out.png"},
        {"command": "check", "source": "deck.txt"},
        {"command": "odds", "event": "A", "deck": "deck.txt"},
        {"command": "odds", "event": "A", "deck": text_file("2 A"), "game": "own.toml"},
    ):
        assert request(server, "POST", "/ask", json.dumps(question)).status == 400
    assert sorted(os.listdir(server.folder)) == ["cards.csv", "deck.txt", "own.toml"]


@pytest.mark.parametrize("body", ["", "[]", '{"command": []}', "[" * 100_000, b"\xff"], ids=len)
def test_a_malformed_question_is_refused(server, body):
    assert request(server, "POST", "/ask", body).status == 400


def test_a_format_s_pool_is_an_upload(server):
    question = {
        "command": "count",
        "format": text_file('pool = "data/cards.csv"\nrules = ["size = 3"]'),
        "pool": [{"name": "cards.csv", "upload": "first"}],
    }
    response = request(server, "POST", "/ask", json.dumps(question))
    assert (response.status, json.load(response)) == (409, {"missing": "first"})
    assert request(server, "PUT", "/uploads/first", "name,max\nFox,2\nOwl,3\n").status == 204
    reply = ask(server, question)
    assert (reply["number"]["full"], reply["command"]) == ("3", "genfunc count format.toml")
    reply = ask(server, {**question, "format": text_file('rules = ["size = 3"]')})
    assert reply["command"] == "genfunc count format.toml --pool cards.csv"


def test_an_upload_past_the_limit_is_refused_before_it_is_read(server):
    response = request(server, "PUT", "/uploads/large", Content_Length=str(10**9))
    assert (response.status, b"600 MB" in response.read()) == (413, True)


def test_an_error_names_its_line(server):
    text = 'cards = [{ name = "Fox", max = 2 }]\nrules = [\n"size = 2",\n"Fax >= 1",\n]'
    (place,) = ask(server, {"command": "count", "format": text_file(text)})["places"]
    assert (place["file"], place["line"]) == ("format.toml", 4)
    assert "Fox" in place["text"]


def test_typing_ends_no_worker(start_server):
    server, seen = start_server(), set()
    with ThreadPoolExecutor() as threads:
        for _ in range(10):
            replies = threads.map(partial(ask, server), [ORCS] * 3)
            assert [reply["number"]["full"] for reply in replies] == ["575"] * 3
            seen |= server.workers().keys()
    assert seen == server.workers().keys()


def test_a_worker_that_dies_fails_only_its_own_question(start_server):
    server = start_server()
    ask(server, ORCS)
    slow = request(server, "POST", "/ask", json.dumps(SLOW))
    assert "progress" in json.loads(slow.readline())
    assert ask(server, ORCS)["number"]["full"] == "575"
    for worker in server.workers():
        os.kill(worker, signal.SIGKILL)
    assert "ended without an answer" in json.loads(slow.read().splitlines()[-1])["error"]
    wait_for(lambda: "number" in ask(server, ORCS))


def test_a_question_that_is_given_up_stops_its_worker(start_server):
    server = start_server()
    ask(server, ORCS)
    slow = request(server, "POST", "/ask", json.dumps(SLOW))
    slow.readline()
    before = server.workers()
    slow.close()
    wait_for(lambda: before.keys() - server.workers().keys())
    assert ask(server, ORCS)["number"]["full"] == "575"


def test_no_worker_outlives_the_server(start_server):
    server = start_server()
    slow = request(server, "POST", "/ask", json.dumps(SLOW))
    slow.readline()
    workers = ",".join(map(str, server.workers()))
    server.process.kill()
    server.process.communicate()

    def states():
        return subprocess.run(["ps", "-o", "state=", "-p", workers], capture_output=True).stdout

    assert workers
    wait_for(lambda: set(states().split()) <= {b"Z"})


def test_a_port_in_use_is_named(server, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "--port" in capsys.readouterr().err


def test_without_the_extra_it_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "genfunc.web.server", raising=False)
    assert main(["serve"]) == 2
    assert 'pip install ".[web]"' in capsys.readouterr().err
