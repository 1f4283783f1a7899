description: Gives back its text.
command: [node, main.cjs]
warm: 1
