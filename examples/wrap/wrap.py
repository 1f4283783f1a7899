import json, sys
from html import escape
from pathlib import Path


def show(piece):
    return f"<mark>{escape(piece['text'])}</mark>" if piece["marked"] else escape(piece["text"])


task = json.load(sys.stdin)
body = "".join(f"<p>{''.join(map(show, paragraph))}</p>\n" for paragraph in task["pieces"])
page = f"<!doctype html>\n<meta charset=utf-8>\n<title>{escape(task['title'])}</title>\n{body}"
Path(task["output_dir"], "report.html").write_text(page, encoding="utf-8")
print(json.dumps({"text": f"Words marked: {body.count('<mark>')}"}))
