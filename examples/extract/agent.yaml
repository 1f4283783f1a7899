description: Splits a text file into paragraphs.
command: [python3, extract.py]
input: { type: object, required: [path], properties: { path: { type: string } } }
