"""A server on loopback that answers as Discord's webhook endpoint does."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

WEBHOOK_ID, TOKEN = "123456789012345678", "aB3_-" * 12
ADDRESS = f"https://discord.com/api/webhooks/{WEBHOOK_ID}/{TOKEN}"
HANG_UP = None


class StandIn(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.messages = []
        """As they now read. A message's id is its place here, from 1, and a deleted one is None."""
        self.is_archived = False
        self.next_answers = []
        """Each is (status, body, headers) or HANG_UP, and is used once in place of the true answer."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, query, body, agent):
        self.requests.append({"method": method, "path": path, "query": query, "body": body, "agent": agent})
        if self.next_answers:
            return self.next_answers.pop(0)
        webhook, _, message = path.partition("/messages/")
        if webhook != f"/webhooks/{WEBHOOK_ID}/{TOKEN}":
            return 404, {"message": "Unknown Webhook", "code": 10015}, {}
        if method not in (("PATCH", "DELETE") if message else ("POST",)):
            return 405, {"message": "405: Method Not Allowed", "code": 0}, {}
        if message and not self.messages[int(message) - 1]:
            return 404, {"message": "Unknown Message", "code": 10008}, {}
        if message and self.is_archived:
            return 400, {"message": "Thread is archived", "code": 50083}, {}
        if method == "DELETE":
            self.messages[int(message) - 1] = None
            return 204, None, {}
        if not 0 < len(body["content"].encode("utf-16-le")) // 2 <= 2000:
            return 400, {"message": "Invalid Form Body", "code": 50035}, {}
        if message:
            self.messages[int(message) - 1] = body["content"]
        else:
            self.messages.append(body["content"])
            self.is_archived = False
        return 200, {"id": message or str(len(self.messages))}, {}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        address, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        query, agent = dict(parse_qsl(address.query)), self.headers["User-Agent"]
        if answer := self.server.answer(self.command, address.path, query, json.loads(sent or "null"), agent):
            status, body, headers = answer
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode() if body else b"")

    do_PATCH = do_DELETE = do_POST

    def log_message(self, *_):
        pass
