// What the server answers. `api.py` makes these.

type Action = {
  name: string;
  node?: number | null;
  to?: string;
  by?: number;
  on?: boolean;
  row?: boolean;
  which?: string;
};

/** Which page to show: an open one by its `id`, one of a `type`, the one at a `url`, or `another` like it. */
type Place = { id?: string; type?: string; url?: string; another?: boolean; isTyping?: boolean };

/** `kind` is null for a column that no field names. `nodes` are the numbers of the elements that it reads. */
type Column = {
  name: string;
  kind: string | null;
  isJoined: boolean;
  filled: number;
  unreadable: string[];
  nodes: number[];
};

/** `next` has the nodes of the next-page link, and is null without such a rule. `column` is the selected one. */
type Page = {
  id: string;
  url: string;
  type: string;
  types: string[];
  isHtml: boolean;
  isList: boolean;
  isDetail: boolean;
  isRendered: boolean;
  columns: Column[];
  column: string;
  count: number;
  rows: string[][];
  notes: string[];
  next: number[] | null;
  detail: string | null;
};

type Problem = { severity: "error" | "warning"; line: number; message: string; hint: string };

/** `choices` are what a click may have meant, if that was not clear. */
type View = { text: string; problems: Problem[]; choices: { label: string; action: Action }[]; page: Page | null };

/** A reason why a run is unhealthy. docs/ids.md lists the ids, each with the facts that it has. */
type Finding = {
  id: string;
  message: string;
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
};

type Run = {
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
  gap_pages: { url: string; reason: string }[];
  failures: { reason: string; count: number }[];
  tables: Record<string, { items: number; filled: Record<string, number> }>;
  details: string[];
  changed: string;
};

type Status = {
  isGoing: boolean;
  last: Run | null;
  changes: { at: string; text: string }[];
  wrote: string[];
  site: string;
  error?: string;
};

/** With a `mistake`, the definition cannot be read. */
type Site = Partial<Status> & { file: string; mistake?: string };

type Proposal = { repairs: { name: string; text: string; isGuess: boolean }[]; unsure: string[]; diff: string[] };

// What the studio and the picker, in its frame, say to each other.

type Point = { x: number; y: number };
type Highlights = { hue: number; nodes: number[]; isSelected: boolean }[];
type ToPicker = { highlights: Highlights; isPlain: boolean; isHiding: boolean };
type Key = { key: string; ctrlKey: boolean; metaKey: boolean; shiftKey: boolean };
type FromPicker = { isReady?: true; didHide?: true; pick?: Point & { node: number }; key?: Key };
