import json, os, sys
from pathlib import Path

task = json.load(sys.stdin)
if not task["text"].isdecimal():
    print(json.dumps({"status": "needs_input", "question": "How many?"}))
    sys.exit()
saved = Path(os.environ["DATA_DIR"], "total")
total = int(task["text"]) + (int(saved.read_text()) if saved.exists() else 0)
saved.write_text(str(total))
print(json.dumps({"text": f"{total} {os.environ['UNIT']} so far"}))
