description: Writes marked paragraphs as a web page.
command: [python3, wrap.py]
input: { type: object, required: [title, pieces], properties: { title: { type: string }, pieces: { type: array } } }
