import json, re, sys

task = json.load(sys.stdin)
try:
    with open(task["path"], encoding="utf-8-sig") as file:
        blocks = re.split(r"\n\s*\n", file.read())
except UnicodeDecodeError:
    print(json.dumps({"status": "failed", "error": "not_text", "detail": "Send a UTF-8 text file."}))
    sys.exit(1)
print(json.dumps({"paragraphs": [" ".join(block.split()) for block in blocks if block.strip()]}))
