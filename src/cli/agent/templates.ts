// What `agent new` writes. Each counts the words of its text.

const JS = `// @ts-check
import { json } from "node:stream/consumers";

/**
 * @typedef {object} Task
 * @property {string} text
 * @property {{ path: string, name: string, media_type: string }[]} files
 * @property {string} output_dir Files left here are sent to the chat.
 * @property {{ id: string, name: string }} sender
 */

/**
 * @param {Task} task
 * @returns {{ text: string, words: number }} \`text\` is the reply, in Markdown.
 */
function run(task) {
  const words = task.text.split(/\\s+/).filter(Boolean).length;
  return { text: \`Words: \${words}\`, words };
}

const data = run(/** @type {Task} */ (await json(process.stdin)));
console.log(JSON.stringify({ status: "success", data }));
`;

const PYTHON = `import json
import sys
from typing import List, TypedDict


class File(TypedDict):
    path: str
    name: str
    media_type: str


class Sender(TypedDict):
    id: str
    name: str


class Task(TypedDict):
    text: str
    files: List[File]
    output_dir: str  # Files left here are sent to the chat.
    sender: Sender


class Data(TypedDict):
    text: str  # The reply, in Markdown.
    words: int


def run(task: Task) -> Data:
    words = len(task["text"].split())
    return {"text": f"Words: {words}", "words": words}


if __name__ == "__main__":
    print(json.dumps({"status": "success", "data": run(json.load(sys.stdin))}))
`;

const SH = `#!/bin/sh
# Usage: main.sh TEXT
# What it prints is the reply. "{file}" and "{output_dir}" in agent.yaml's command give further arguments.
set -eu

words=$(printf '%s\\n' "$1" | wc -w)
echo "Words: $((words))"
`;

export const TEMPLATES = {
  js: { script: "main.mjs", source: JS, keys: ["command: [node, main.mjs]"] },
  python: { script: "main.py", source: PYTHON, keys: ["command: [python3, main.py]"] },
  sh: { script: "main.sh", source: SH, keys: ['command: [sh, main.sh, "{text}"]', "protocol: text"] },
} as const;
