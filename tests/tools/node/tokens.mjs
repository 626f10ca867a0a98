// Prints what standard input costs in two of OpenAI's encodings.
import { readFileSync } from "node:fs";
import { getEncoding } from "js-tiktoken";

const text = readFileSync(0, "utf8");
console.log(JSON.stringify(["o200k_base", "cl100k_base"].map((name) => getEncoding(name).encode(text).length)));
