"""Drives a headless Chromium over a pipe, by its DevTools protocol. Nothing listens on a port."""

import base64
import fcntl
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    # WebGL is ANGLE on SwiftShader, so pictures are the same on every machine.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # Otherwise one test that crashes the driver keeps WebGL from the rest.
    "--disable-domain-blocking-for-3d-apis",
    "--disable-gpu-process-crash-limit",
    # Modules don't load from a file without it.
    "--allow-file-access-from-files",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--log-level=3",
]

# Warnings that tell of no fault. Every test ends by losing its context, and reads pixels back.
ADVICE = ["losecontext:", "performance, ", "performance warning", "very low support on mobile"]

ENDED = "Chromium has ended. If it never started, `chromium --headless --dump-dom about:blank` may say why"

# The shell's input closes however we end. It then kills all of Chromium's processes, since one that is stuck in
# a shader never ends by itself, and removes their files.
LAUNCH = """
profile=$1
shift
set -m
TMPDIR=$profile "$@" --user-data-dir="$profile" about:blank </dev/null &
exec 3<&- 4>&- 2>/dev/null
read -r
kill -KILL -- -$!
wait
rm -rf "$profile" || { sleep 1; rm -rf "$profile"; }
"""


class BrowserError(Exception):
    """The browser has gone, or the page has thrown."""


def executable() -> str:
    chosen = os.environ.get("GLFIT_CHROMIUM")
    for name in [chosen] if chosen else ["chromium", "chromium-browser", "google-chrome"]:
        if found := shutil.which(name):
            return found
    raise BrowserError("Chromium isn't on the PATH. Install it, or give its path in GLFIT_CHROMIUM")


def high_pipe() -> tuple[int, int]:
    """A pipe whose ends are clear of 3 and 4, where Chromium looks for its own."""
    ends = os.pipe()
    read, write = (fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in ends)
    for end in ends:
        os.close(end)
    return read, write


class Page:
    """One page in a browser of its own. What it logs goes into `complaints` and, if it is loud, to standard error.

    The page may call `printLine(text)`, and may read a file by requesting `read-file?path=…&most=…`.
    """

    def __init__(self, *, is_loud: bool = True) -> None:
        flags = FLAGS + shlex.split(os.environ.get("GLFIT_CHROMIUM_FLAGS", ""))
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [executable(), *flags]
        (commands, self.commands), (self.replies, replies) = high_pipe(), high_pipe()
        script = f"exec 3<&{commands} 4>&{replies} {commands}<&- {replies}>&-; {LAUNCH}"
        self.process = subprocess.Popen(
            ["bash", "-c", script, "bash", tempfile.mkdtemp(prefix="glfit-chromium-"), *command],
            pass_fds=(commands, replies),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=None if is_loud else subprocess.DEVNULL,
            start_new_session=True,
        )
        os.close(commands)
        os.close(replies)
        self.messages = self.read_messages()
        self.is_loud = is_loud
        self.complaints: list[str] = []
        self.last_id = 0
        self.has_loaded = False
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ["Inspector", "Log", "Page", "Runtime"]:
            self.call(f"{domain}.enable")
        self.call("Runtime.addBinding", name="printLine")
        self.call("Fetch.enable", patterns=[{"urlPattern": "file://*/read-file\\?*"}])

    def open(self, url: str) -> None:
        self.has_loaded = False
        if error := self.call("Page.navigate", url=url).get("errorText"):
            raise BrowserError(f"{url}: {error}")
        while not self.has_loaded:
            self.handle(next(self.messages))

    def evaluate(self, expression: str) -> Any:
        """The value of `expression`, once any promise is settled."""
        answer = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            raise BrowserError(describe(answer["exceptionDetails"]))
        return answer["result"].get("value")

    def close(self) -> None:
        os.close(self.commands)
        os.close(self.replies)
        self.process.communicate()

    def call(self, method: str, **parameters: Any) -> dict[str, Any]:
        number = self.send(method, **parameters)
        while (message := next(self.messages)).get("id") != number:
            self.handle(message)
        if "error" in message:
            raise BrowserError(f"{method}: {message['error']['message']}")
        return message["result"]

    def send(self, method: str, **parameters: Any) -> int:
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        try:
            with open(self.commands, "wb", closefd=False) as pipe:
                pipe.write(json.dumps(message).encode() + b"\0")
        except BrokenPipeError:
            raise BrowserError(ENDED) from None
        return self.last_id

    def read_messages(self) -> Iterator[dict[str, Any]]:
        pending = bytearray()
        while chunk := os.read(self.replies, 1 << 20):
            *ends, rest = chunk.split(b"\0")
            for end in ends:
                yield json.loads(pending + end)
                pending.clear()
            pending += rest
        raise BrowserError(ENDED)

    def handle(self, message: dict[str, Any]) -> None:
        event = message.get("params", {})
        match message.get("method"):
            case "Page.loadEventFired":
                self.has_loaded = True
            case "Runtime.bindingCalled":
                sys.stdout.buffer.write(event["payload"].encode() + b"\n")
                sys.stdout.buffer.flush()
            case "Fetch.requestPaused":
                query = parse_qs(urlsplit(event["request"]["url"]).query, keep_blank_values=True)
                body = json.dumps(read_file(Path(query["path"][0]), int(query["most"][0]))).encode()
                answer = {"responseCode": 200, "body": base64.b64encode(body).decode()}
                self.send("Fetch.fulfillRequest", requestId=event["requestId"], **answer)
            case "Runtime.consoleAPICalled":
                self.complain(" ".join(str(it.get("value", it.get("description"))) for it in event["args"]))
            case "Runtime.exceptionThrown":
                self.complain(describe(event["exceptionDetails"]))
            case "Log.entryAdded":
                if not any(it in event["entry"]["text"].lower() for it in ADVICE):
                    self.complain(event["entry"]["text"])
            case "Inspector.targetCrashed":
                raise BrowserError("the page has crashed")

    def complain(self, text: str) -> None:
        self.complaints.append(text)
        if self.is_loud:
            print(text, file=sys.stderr, flush=True)


def describe(exception: dict[str, Any]) -> str:
    thrown = exception.get("exception", {})
    return str(thrown.get("description") or thrown.get("value") or exception["text"])


def read_file(path: Path, most: int) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return {"base64": base64.b64encode(file.read(most)).decode()}
    except (OSError, ValueError) as error:
        return {"error": getattr(error, "strerror", str(error)), "missing": isinstance(error, FileNotFoundError)}


def load_module(page: Page) -> None:
    """Gives `page` this folder's Rust module, which scripts/with-chromium has built, as `glfit`."""
    folder = os.environ.get("GLFIT_BROWSER_MODULE")
    if not folder:
        raise BrowserError("run this through scripts/with-chromium")
    page.open(Path(folder, "page.html").as_uri())
    page.evaluate("ready")
