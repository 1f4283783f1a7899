const { readFileSync, writeSync } = require("node:fs");

const input = readFileSync(0, "utf8");
if (input !== "") writeSync(1, JSON.stringify({ text: JSON.parse(input).text }));
