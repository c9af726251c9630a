"""The web page of `genfunc serve`: a second front end, which imports only `api` and `display`.

- `command` is `genfunc serve` itself. It is all that loads without the extra `web`.
- `server` listens on loopback, serves the files of `static/`, and holds the uploads.
- `pool` runs each question in a `worker` process, so that none can freeze or crash the server.
- `questions` checks what the page asks, calls the API, and spells the equivalent command.
- `replies` turns a result or an error into the data that the page shows.

The page keeps all that the user typed in the browser. The server writes nothing to disk.
"""
