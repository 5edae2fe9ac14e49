PRAGMA application_id = 1380077131;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE dead_links (url TEXT PRIMARY KEY, reason TEXT, found_on TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "facts" VALUES('active_at','1798187956.0513134');
INSERT INTO "facts" VALUES('marks','{"rules":"48f9cfd703279667","vars":"01e7b720ff566d53","limits":"7dcfda0eafc91a3d"}');
INSERT INTO "facts" VALUES('name','"shop"');
INSERT INTO "facts" VALUES('pages','{"listing":2,"product":1}');
INSERT INTO "facts" VALUES('queue','"sqlite"');
INSERT INTO "facts" VALUES('seconds','0.23436422399981893');
INSERT INTO "facts" VALUES('started_at','"2026-12-25T08:39:15.797+00:00"');
INSERT INTO "facts" VALUES('tables','{"shop":["name","price"]}');
CREATE TABLE failures (request INTEGER PRIMARY KEY, url TEXT, stage TEXT, reason TEXT, detail TEXT, hint TEXT);
INSERT INTO "failures" VALUES(3,'http://shop.example/pot','downloader','HTTP 500','','retries');
CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY, request INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES('345647511e4d3c904dc74060d67dcb04',6);
INSERT INTO "fingerprints" VALUES('3482e35a19106cf8771dcc687acc26b1',2);
INSERT INTO "fingerprints" VALUES('75e4620ca6b45c20db54e44054267926',5);
INSERT INTO "fingerprints" VALUES('d5c6e2e1ce860fc23851d8ebfbd8c1f3',4);
INSERT INTO "fingerprints" VALUES('e69e44ca1ffde85e5e1f538e6afc89a1',1);
INSERT INTO "fingerprints" VALUES('fabc75da21858f4b48cedf9c5bcc5cd2',3);
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    request INTEGER NOT NULL,
    state INTEGER NOT NULL,
    item TEXT NOT NULL,
    identity TEXT,
    turn INTEGER NOT NULL  -- the request that it waits for, or whose end made it whole
);
INSERT INTO "items" VALUES(1,1,1,'{"data":{"name":"Mug","price":null},"type":"shop","identity":{"name":"Mug"},"parts":[[2,[]]]}','d1ee43fc8527d62394134b80922c4f81',2);
INSERT INTO "items" VALUES(2,1,1,'{"data":{"name":"Pot","price":null},"type":"shop","identity":{"name":"Pot"},"parts":[[3,[]]]}','b788d01e73a6d7c11cd53b344e05f20b',3);
INSERT INTO "items" VALUES(3,4,2,'{"data":{"name":"Mug","price":null},"type":"shop","identity":{"name":"Mug"},"parts":[[2,[]]]}','d1ee43fc8527d62394134b80922c4f81',4);
INSERT INTO "items" VALUES(4,4,1,'{"data":{"name":"Tasse \u00e0 th\u00e9","price":null},"type":"shop","identity":{"name":"Tasse \u00e0 th\u00e9"},"parts":[[5,[]]]}','dcb5d63ccb7ffd61f759a8b3d81edfe2',5);
INSERT INTO "items" VALUES(5,4,0,'{"data":{"name":"Jug","price":null},"type":"shop","identity":{"name":"Jug"},"parts":[[6,[]]]}',NULL,6);
CREATE TABLE notes (
    kind TEXT, reason TEXT, count INTEGER, url TEXT, example TEXT, hint TEXT, PRIMARY KEY (kind, reason)
);
INSERT INTO "notes" VALUES('dropped','the same as an earlier one',1,'http://shop.example/list/2','','unique');
INSERT INTO "notes" VALUES('skipped','redirects to a page that is read anyway',1,'http://shop.example/old-mug','','');
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    state INTEGER NOT NULL,
    host TEXT NOT NULL,
    priority INTEGER NOT NULL,
    alias INTEGER,  -- the request that owns the page to which this one was redirected
    request TEXT
);
INSERT INTO "requests" VALUES(1,2,'shop.example',0,NULL,'{"url":"http://shop.example/list/1","method":"GET","meta":{"page":"listing"},"purpose":"listing","depth":0,"home":"http://shop.example","role":"page","text_only":true}');
INSERT INTO "requests" VALUES(2,2,'shop.example',1,NULL,'{"url":"http://shop.example/mug","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"detail","text_only":true}');
INSERT INTO "requests" VALUES(3,3,'shop.example',1,NULL,'{"url":"http://shop.example/pot","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"detail","text_only":true}');
INSERT INTO "requests" VALUES(4,2,'shop.example',0,NULL,'{"url":"http://shop.example/list/2","method":"GET","meta":{"page":"listing","_paging":{"number":2}},"purpose":"listing","depth":0,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"page","text_only":true}');
INSERT INTO "requests" VALUES(5,2,'shop.example',1,2,'{"url":"http://shop.example/old-mug","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/2","home":"http://shop.example","role":"detail","text_only":true}');
INSERT INTO "requests" VALUES(6,0,'shop.example',1,NULL,'{"url":"http://shop.example/jug","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/2","home":"http://shop.example","role":"detail","text_only":true}');
CREATE TABLE results (
    request INTEGER PRIMARY KEY,
    links TEXT,  -- the ids of the requests that it led to, in order, duplicates too
    part TEXT  -- what it adds to the items that wait for it
);
INSERT INTO "results" VALUES(1,'[2,3,4]',NULL);
INSERT INTO "results" VALUES(2,NULL,'{"data":{"price":3.0},"type":"shop"}');
INSERT INTO "results" VALUES(4,'[2,5,6]',NULL);
CREATE TABLE starts (place INTEGER PRIMARY KEY, request INTEGER NOT NULL UNIQUE ON CONFLICT IGNORE);
INSERT INTO "starts" VALUES(1,1);
CREATE TABLE state (section TEXT, key TEXT, value TEXT, durable INTEGER, PRIMARY KEY (section, key)) WITHOUT ROWID;
INSERT INTO "state" VALUES('cookies shop.example ','"basket;/"','["basket","7","shop.example","/",true,false,false,null]',1);
INSERT INTO "state" VALUES('robots http://shop.example','"rules"','""',0);
INSERT INTO "state" VALUES('run','"run.date"','"2026-12-25"',1);
INSERT INTO "state" VALUES('run','"run.started_at"','"2026-12-25T08:39:15+00:00"',1);
CREATE TABLE timeline (second INTEGER PRIMARY KEY, pages INTEGER, items INTEGER);
INSERT INTO "timeline" VALUES(1,3,3);
CREATE INDEX pending ON requests (host, priority DESC, id) WHERE state = 0;
CREATE INDEX items_by_request ON items (request);
CREATE INDEX waiting ON items (turn) WHERE state = 0;
CREATE INDEX identities ON items (identity) WHERE identity IS NOT NULL;
COMMIT;
