"""The store's format. Changing it takes a new VERSION and a tested step in upgrade.py."""

from enum import IntEnum

APPLICATION_ID = 0x52424E4B
VERSION = 3


class RequestState(IntEnum):
    """A state only rises, until a restart makes failed requests pending again."""

    PENDING = 0  # leased ones too: a lease ends with its process
    STORED = 1  # its items are in the store, and on their way through the pipeline
    DONE = 2
    FAILED = 3
    SKIPPED = 4  # past a limit


class ItemState(IntEnum):
    WAITING = 0  # for a detail page or a file
    WHOLE = 1
    REPEAT = 2  # equal in identity to a whole one; export keeps the first in site order
    SURPLUS = 3  # past max_items, or withdrawn
    DROPPED = 4  # by its detail page


TABLES = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    state INTEGER NOT NULL,
    host TEXT NOT NULL,
    priority INTEGER NOT NULL,
    alias INTEGER,  -- the request that owns the page to which this one was redirected
    request TEXT
);
CREATE INDEX pending ON requests (host, priority DESC, id) WHERE state = 0;
CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY, request INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE starts (place INTEGER PRIMARY KEY, request INTEGER NOT NULL UNIQUE ON CONFLICT IGNORE);

CREATE TABLE results (
    request INTEGER PRIMARY KEY,
    links TEXT,  -- the ids of the requests that it led to, in order, duplicates too
    part TEXT  -- what it adds to the items that wait for it
);

CREATE TABLE page_facts (request INTEGER PRIMARY KEY, facts TEXT NOT NULL);

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    request INTEGER NOT NULL,
    state INTEGER NOT NULL,
    item TEXT NOT NULL,
    identity TEXT,
    turn INTEGER NOT NULL  -- the request that it waits for, or whose end made it whole
);
CREATE INDEX items_by_request ON items (request);
CREATE INDEX waiting ON items (turn) WHERE state = 0;
CREATE INDEX identities ON items (identity) WHERE identity IS NOT NULL;

CREATE TABLE failures (
    request INTEGER PRIMARY KEY, url TEXT, stage TEXT, reason TEXT, detail TEXT, hint TEXT, error_id TEXT
);
CREATE TABLE dead_links (url TEXT PRIMARY KEY, reason TEXT, found_on TEXT);
CREATE TABLE notes (
    kind TEXT, reason TEXT, count INTEGER, url TEXT, example TEXT, hint TEXT, note_id TEXT, field TEXT,
    PRIMARY KEY (kind, reason)
);
CREATE TABLE timeline (second INTEGER PRIMARY KEY, pages INTEGER, items INTEGER);
CREATE TABLE state (section TEXT, key TEXT, value TEXT, durable INTEGER, PRIMARY KEY (section, key)) WITHOUT ROWID;
"""
