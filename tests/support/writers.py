"""People who keep recording while something goes wrong, and who remember what they were told was saved."""

import json
import subprocess
import threading
from contextlib import suppress
from itertools import count


def stench(uid):
    return {"id": uid, "action": "stench", "who": "Troll"}


class Recorder:
    """A `wellworn record` that is given one note after another until it is told to stop."""

    def __init__(self, site, campaign, name="recorder"):
        self.name = name
        self.acknowledged = []
        self.refused = []
        self.stopping = threading.Event()
        command = [*site.command, "record", campaign]
        self.process = subprocess.Popen(command, env=site.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.thread = threading.Thread(target=self.write)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *exception):
        self.stopping.set()
        self.thread.join()

    def write(self):
        with suppress(BrokenPipeError), self.process:
            for number in count():
                action = {"id": f"{self.name}-{number}", "action": "note", "text": f"Note {number}"}
                self.process.stdin.write(json.dumps(action).encode() + b"\n")
                self.process.stdin.flush()
                if not (line := self.process.stdout.readline()):
                    return
                (self.acknowledged if json.loads(line)["ok"] else self.refused).append(action["id"])
                if self.stopping.wait(0.01):
                    return
