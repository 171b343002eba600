// What src/checks/code/exchange.rs sends to the sandbox, and what it reads back.

export type Language = "python" | "javascript";

/** The sandbox's files, by path. They are not Blobs, which WebKit lets no other origin read. */
export type Files = Record<string, ArrayBuffer>;

/** What a worker starts from. */
export interface Setup {
  /** The path of its language's bundle. */
  main: string;
  files: Files;
  /** The memory of an interpreter that has run no candidate. */
  snapshot?: ArrayBuffer;
  wantsSnapshot: boolean;
}

export interface Order {
  kind: "calls" | "source" | "script" | "usable";
  seconds: number;
  /**
   * Readings of the answer, each with the setup. The first that compiles is run. With none, the
   * tests and the setup are only compiled.
   */
  programs: string[];
  /** Readings of the setup alone, to tell whose fault it is when no program compiles. */
  setups: string[];
  /** The calls to make, or the statements to parse. */
  items: string[];
  /** The tests or the script. */
  source: string;
  entry_point: string | null;
  /** For a script: the answer, the variables as JSON text, and the task. */
  output: string;
  vars: string;
  prompt: string | null;
}

export interface Fault {
  /** See `Flaw` in exchange.rs. With it, `text` is the code that it is about. */
  flaw?: string;
  text: string;
  /** Lines of the program on the stack, innermost first. */
  lines?: number[];
  test_line?: number;
}

export interface Test {
  input: string;
  /** Absent for a call, whose expected value never enters the sandbox. */
  passed?: boolean;
  expected?: string;
  actual?: string;
  /** The value as a plain literal of its language, if it has such a form. */
  literal?: string;
  fault?: Fault;
}

export interface End {
  /** See `Cause` in exchange.rs. */
  cause: string;
  fault?: Fault;
  statements?: string[];
}

/** One message from a worker. `test` and `output` add to the report; the rest replace. */
export interface News {
  /** Which program runs. The deadline starts with this. */
  reading?: number;
  planned?: number;
  running?: string | null;
  test?: Test;
  /** Tests past the most that are listed: how many passed, and how many failed. */
  unlisted?: [number, number];
  output?: string;
  end?: End;
}

export type Report = Omit<News, "test"> & { tests?: Test[] };

export type Progress = (loaded?: number, total?: number) => void;
