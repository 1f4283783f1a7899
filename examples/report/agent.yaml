description: Marks words in a text file, and returns it as a web page.
kind: pipeline
chat_command: review
accepts: [text/plain]
steps:
  - agent: extract
    input: { path: "$.files[0].path" }
  - agent: mark
  - agent: wrap
    input: { title: "$.files[0].name" }
