import { json } from "node:stream/consumers";

const { text, paragraphs } = await json(process.stdin);
const WORD = /([\p{L}\p{M}\p{N}]+)/u;
const wanted = new Set(text.toLowerCase().match(new RegExp(WORD, "gu")));
const pieceOf = (piece) => ({ text: piece, marked: wanted.has(piece.toLowerCase()) });

if (wanted.size === 0) console.log(JSON.stringify({ status: "needs_input", question: "Which words shall I mark?" }));
else console.log(JSON.stringify({ pieces: paragraphs.map((paragraph) => paragraph.split(WORD).map(pieceOf)) }));
