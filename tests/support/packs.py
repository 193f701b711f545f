"""Downloads a game's pack with a test client, as a phone would."""

import hashlib
import json

from wiki.offline import runtime
from wiki.offline.files import write_compressed


def fetch_index(client, slug, **parameters):
    index = client.get(f"/games/{slug}/pack", parameters).json()
    while "files" not in index:
        index = client.get(f"/games/{slug}/pack", {"begun": index["version"]}).json()
    return index


def download(client, file):
    content = client.get(file["url"]).getvalue()
    assert hashlib.sha256(content).hexdigest()[:32] == file["digest"], file
    return content


def records(client, index, kind):
    """All the records of one kind: pages, words or rules."""
    files = [file for file in index["files"] if file["name"].partition(" ")[0] == kind]
    return [record for file in files for record in json.loads(download(client, file))]


def install_a_runtime():
    """Puts one small file where `install-offline` would put Pyodide."""
    folder = runtime.runtime_folder()
    folder.mkdir(parents=True, exist_ok=True)
    url = f"/runtime/{runtime.RUNTIME_ID}/pyodide.mjs"
    file = write_compressed(folder / "pyodide.mjs", b"export {};", url, "pyodide.mjs")
    (folder / "files.json").write_text(json.dumps([vars(file)]))
    return url
