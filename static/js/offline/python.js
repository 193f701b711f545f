// Starts Python, with the libraries and the site's own code that are kept with a game.

import { compiledName, fileNamed, readFile, writeFile } from "./store.js";

// Compiling takes most of a first start, so what is compiled is kept for the next. Python trusts that
// only while a source's time is unchanged, and compiles nothing that it imports from a zip.
const SET_UP = `
import os, shutil, sys
from pathlib import Path

for path in Path("/app").rglob("*.py"):
    os.utime(path, (0, 0))
sys.path.insert(0, "/app")
sys.pycache_prefix = "/compiled"
sys.dont_write_bytecode = False
`;

const bytesOf = async (digest) => (await readFile(digest))?.arrayBuffer();

export async function startPython(game) {
  const { loadPyodide } = await import(fileNamed(game, "pyodide.mjs").url);
  const python = await loadPyodide();
  for (const name of ["python_stdlib.zip", "libraries.zip", "code.zip"]) {
    python.unpackArchive(await bytesOf(fileNamed(game, name).digest), "zip", { extractDir: "/app" });
  }
  python.FS.mkdir("/compiled");
  const compiled = await bytesOf(compiledName(game));
  if (compiled) python.unpackArchive(compiled, "zip", { extractDir: "/compiled" });
  python.runPython(SET_UP);
  return python;
}

export async function keepCompiled(python, game) {
  if (await readFile(compiledName(game))) return;
  const archive = python.runPython('shutil.make_archive("/tmp/compiled", "zip", "/compiled")');
  await writeFile(compiledName(game), new Response(python.FS.readFile(archive)));
  python.FS.unlink(archive);
}
