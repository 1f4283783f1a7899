// The table agent on a million rows. BENCH_PYTHON is a Python that has pandas.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import { readings } from "../../test/agents/table/samples.ts";
import { interleave, type Measure, median, type Row, timeMs } from "../measure.ts";

const AGENT_DIR = join(import.meta.dirname, "../../dist/agents/table");
/** The kernel's own high-water mark. getrusage would include what the parent held when it forked. */
const PRINT_PEAK = `data:text/javascript,import fs from "node:fs";
  process.on("exit", () => fs.writeSync(2, fs.readFileSync("/proc/self/status")))`;

export const measures: Measure[] = [
  { name: "table-speed", run: () => withTable(compareWithPandas) },
  { name: "table-memory", run: () => withTable(measurePeaks) },
];

async function withTable(use: (path: string) => Promise<Row[]>): Promise<Row[]> {
  const dir = mkdtempSync(join(tmpdir(), "deerbridge-bench-"));
  try {
    writeFileSync(join(dir, "readings.csv"), readings(1_000_000, 30));
    return await use(join(dir, "readings.csv"));
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** Runs the agent's own command as a whole process, and gives its stderr. */
async function runAgent(path: string, text: string, flags: string[] = []): Promise<string> {
  const [, ...args]: string[] = parse(readFileSync(join(AGENT_DIR, "agent.yaml"), "utf8")).command;
  const task = { text, files: [{ path, name: "readings.csv" }], output_dir: mkdtempSync(`${path}-`) };
  const options = { cwd: AGENT_DIR, input: JSON.stringify(task) };
  const { stdout, stderr } = await execa(process.execPath, [...flags, ...args], options);
  if (JSON.parse(stdout).status !== "success") throw new Error(stdout);
  return stderr;
}

async function compareWithPandas(path: string): Promise<Row[]> {
  const python = process.env.BENCH_PYTHON;
  if (!python || (await execa(python, ["-I", "-c", "import pandas"], { reject: false })).failed) {
    console.error("Skipped. Set BENCH_PYTHON to a Python with pandas.");
    return [];
  }
  const { ours, theirs } = await interleave(5, {
    ours: () => timeMs(() => runAgent(path, "")),
    theirs: () => timeMs(() => execa(python, ["-I", join(import.meta.dirname, "summary.py"), path])),
  });
  const baseline = { name: "pandas", value: median(theirs) };
  return [{ label: "Summary of a million rows", unit: "ms", value: median(ours), baseline, goal: { atMost: 1 } }];
}

async function measurePeaks(path: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const text of ["summary", "downsample 1h", "cluster 500m", "words"]) {
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(await runAgent(path, text, ["--import", PRINT_PEAK]))?.[1]);
    rows.push({
      label: `Peak memory, a million rows: ${text}`,
      unit: "MB",
      value: peakKb / 1024,
      goal: { atMost: 256 },
    });
  }
  return rows;
}
