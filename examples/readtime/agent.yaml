description: Says how long a text file takes to read.
command: [python3, readtime.py, "{file}"]
protocol: text
chat_command: readtime
accepts: [text/plain]
