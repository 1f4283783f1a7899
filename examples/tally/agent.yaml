description: Keeps a running total for each conversation.
command: [python3, tally.py]
chat_command: tally
persist: conversation
env: { UNIT: km }
