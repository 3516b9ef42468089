"""Just enough of an editor to talk to clangd."""
import json
import subprocess
from pathlib import Path
from typing import Any, Callable


class Editor:
    def __init__(self, command: list[str], root: Path) -> None:
        self.server = subprocess.Popen([*command, "--background-index=false", "--log=error"], cwd=root,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.count = 0
        self.request("initialize", {"rootUri": root.as_uri(), "capabilities": {"textDocument": {
            "publishDiagnostics": {"relatedInformation": True},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split(b":")[1])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def request(self, method: str, params: Any) -> Any:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        while (message := self.receive()).get("id") != self.count or "method" in message:
            pass
        return message["result"]

    def show(self, path: Path, text: str, opens: bool = False, at_once: bool = True) -> Any:
        """Opens or changes a buffer, and waits for its diagnostics.

        Editors do not ask for them `at_once`, so clangd first pauses for more typing.
        """
        self.count += 1
        document = {"uri": path.as_uri(), "version": self.count, "languageId": "cpp", "text": text}
        self.send({"method": "textDocument/didOpen" if opens else "textDocument/didChange", "params": {
            "textDocument": document, "contentChanges": [{"text": text}],
            **({"wantDiagnostics": True} if at_once else {})}})
        while (params := self.receive().get("params", {})).get("version") != self.count:
            pass
        return params["diagnostics"]

    def wait(self, path: Path, test: Callable[[Any], object]) -> Any:
        """Waits, without typing, for diagnostics of the file that pass the test."""
        while True:
            params = self.receive().get("params", {})
            if params.get("uri") == path.as_uri() and test(params["diagnostics"]):
                return params["diagnostics"]

    def quick_fixes(self, path: Path, diagnostic: Any) -> Any:
        actions = self.request("textDocument/codeAction", {
            "textDocument": {"uri": path.as_uri()}, "range": diagnostic["range"], "context": {"diagnostics": [diagnostic]}})
        return [action for action in actions if action.get("kind") == "quickfix"]

    def save(self, path: Path, text: str) -> None:
        path.write_text(text)
        self.send({"method": "textDocument/didSave", "params": {"textDocument": {"uri": path.as_uri()}}})

    def hide(self, path: Path) -> None:
        self.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": path.as_uri()}}})

    def close(self) -> None:
        self.request("shutdown", None)
        self.send({"method": "exit"})
        self.server.communicate()
