description: Marks the given words in paragraphs.
command: [node, mark.mjs]
input: { type: object, required: [paragraphs], properties: { paragraphs: { type: array, items: { type: string } } } }
