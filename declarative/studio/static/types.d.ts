// What the server answers. `api.py` makes these.

type Action = {
  name: string;
  node?: number | null;
  to?: string;
  by?: number;
  on?: boolean;
  row?: boolean;
  way?: string;
  link?: boolean;
  is_told?: boolean;
};

/** Which page to show: an open one by its `id`, one of a `type`, the one at a `url`, or `another` like it. */
type Place = { id?: string; type?: string; url?: string; another?: boolean; reload?: boolean; isTyping?: boolean };

/** `kind` is null for a column that no field names. `nodes` are the numbers of the elements that it reads. */
type Column = {
  name: string;
  kind: string | null;
  gathers: "first" | "list" | "joined" | null;
  /** Whether it is read on each row's own page. `known` counts the rows for which that is open. */
  isLater: boolean;
  known: number;
  filled: number;
  unreadable: string[];
  nodes: number[];
};

/** `next` has the nodes of the next-page link, and is null without such a rule. `column` is the selected one. */
type Page = {
  id: string;
  url: string;
  askedUrl: string;
  type: string;
  types: string[];
  isHtml: boolean;
  isList: boolean;
  isDetail: boolean;
  isRendered: boolean;
  isLoginForm: boolean;
  isReached: boolean;
  isFromScript: boolean;
  mayNeedScripts: boolean;
  /** What installs a browser, if one may be needed and there is none. */
  browserCommand?: string;
  columns: Column[];
  column: string;
  count: number;
  /** How many of the rows, at the end, are from other pages. */
  checked: number;
  rows: Cell[][];
  notes: string[];
  remark: string;
  next: number[] | null;
  detail: string | null;
};

/** It is null if the page that has it is not open. */
type Cell = string | null;

/** The draft's `text`, the file's, and the file's `version` that the draft was made from. */
type Stored = { text: string; saved: string; version: string; revision: number };

type Problem = { severity: "error" | "warning"; line: number; message: string; hint: string };

/** `choices` are what a click may have meant, if that was not clear. */
type View = { text: string; problems: Problem[]; choices: { label: string; action: Action }[]; page: Page | null };

/** A reason why a run is unhealthy. docs/ids.md lists the ids, each with the facts that it has. */
type Finding = {
  id: string;
  message: string;
  hint?: string;
  cause?: string;
  address?: string;
  reason?: string;
  field?: string;
  item_type?: string;
  items?: number;
  before?: number;
  least?: number;
  share?: number;
  failed?: number;
  blank?: number;
  requests?: number;
  is_last?: boolean;
  is_larger?: boolean;
  other?: string;
};

type Run = {
  run: number;
  state: "healthy" | "unhealthy" | "unfinished" | "running";
  started_at: string;
  ending: string | null;
  ending_id: string | null;
  items: number;
  pages: number;
  failed: number;
  pending: number;
  complete: boolean;
  findings: Finding[];
  gap_pages: { id: string; url: string; reason: string }[];
  failures: { id: string; reason: string; count: number }[];
  notes: { id: string; count: number }[];
  remarks: Finding[];
  outputs: string[];
  undelivered?: string[];
  incremental?: { new: number; changed: number; known: number };
  tables: Record<string, { items: number; filled: Record<string, number> }>;
  details: string[];
  changed: string;
};

/** One that is unreadable has a `reason`, and nothing else. */
type ListedRun = {
  number: number;
  state: Run["state"] | "unreadable";
  reason?: string;
  items?: number | null;
  isSample?: boolean;
  hasOtherVars?: boolean;
  hasOtherRules?: boolean;
};

/** `runs` begin with the newest, and `good` is the last healthy full one. `ended` is the last that was started here. */
type Status = {
  isGoing: boolean;
  runs: ListedRun[];
  good: number | null;
  mistake: string | null;
  site: string;
  ended?: Pick<Run, "run" | "outputs" | "remarks">;
  error?: Fault;
};

/**
 * `next` is in seconds since 1970. It `isElsewhere` if `serve` runs it, and an `obstacle` keeps it from running.
 * `misfire` is why its last run could not be made.
 */
type Schedule = { next: number; isElsewhere: boolean; obstacle: string | null; misfire: string | null };

/** `key` is null without `watch`, and "unique" if the page type says which row is which. */
type Alerts = { schedule: string; addresses: string[]; key: string[] | string | null; events: string[] };

type Site = Partial<Status> & { file: string; last?: Run | null; schedule?: Schedule | null };

type RunMode = "sample" | "full" | "fresh" | "take_over" | "resume" | "retry_failed";
type Fault = { id: string; message: string; output?: string; owner?: string };

type Start = (mode: RunMode | "accept", number?: number) => void;

type RowsView = { start: number; search: string; sort: string; descending: boolean };
type PageOfRows = { columns: string[]; rows: string[][]; matching: number; total: number };

type Proposal = { repairs: { name: string; text: string; isGuess: boolean }[]; unsure: string[]; diff: string[] };

// What the studio and the picker, in its frame, say to each other.

type Point = { x: number; y: number };
type Highlights = { hue: number; nodes: number[]; isSelected: boolean }[];
type ToPicker = { highlights: Highlights; isPlain: boolean; isHiding: boolean };
type Key = { key: string; ctrlKey: boolean; metaKey: boolean; shiftKey: boolean };
type FromPicker = { isReady?: true; didHide?: true; pick?: Point & { node: number }; key?: Key };
