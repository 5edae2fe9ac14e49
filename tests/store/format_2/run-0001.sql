PRAGMA application_id = 1380077131;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE dead_links (url TEXT PRIMARY KEY, reason TEXT, found_on TEXT);
INSERT INTO "dead_links" VALUES('http://shop.example/pan','HTTP 404','http://shop.example/list/1');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "facts" VALUES('accepted','false');
INSERT INTO "facts" VALUES('active_at','1798704175.1748972');
INSERT INTO "facts" VALUES('digests','{"crawl":"89e40f3d07d0be2a","fields":{"listing":{"name":"3be2dd8a4b170e18"},"product":{"price":"0eae0d98edd34623"},"":{}},"vars":{}}');
INSERT INTO "facts" VALUES('inputs','{"the setting locale":"7376b2cbfa0ad26e","the setting timezone":"7376b2cbfa0ad26e","the setting encoding":"7376b2cbfa0ad26e","the setting headers":"7376b2cbfa0ad26e"}');
INSERT INTO "facts" VALUES('marks','{"rules":"48f9cfd703279667","vars":"01e7b720ff566d53","limits":"7dcfda0eafc91a3d"}');
INSERT INTO "facts" VALUES('name','"shop"');
INSERT INTO "facts" VALUES('pages','{"listing":1,"product":2}');
INSERT INTO "facts" VALUES('queue','"sqlite"');
INSERT INTO "facts" VALUES('seconds','0.31135855699994863');
INSERT INTO "facts" VALUES('started_at','"2026-12-31T08:02:54.816+00:00"');
INSERT INTO "facts" VALUES('suspects','[]');
INSERT INTO "facts" VALUES('tables','{"shop":["name","price"]}');
INSERT INTO "facts" VALUES('verdict','{"healthy":false,"tables":{"shop":{"items":5,"filled":{"name":5,"price":1}}},"problems":["2 of 6 requests failed (33.3%), and expect.max_failed is 5%"],"ending":null,"gaps":0,"list_pages":1,"gap_pages":[],"blank_pages":{"product":{"count":1,"of":2,"failed":0,"url":"http://shop.example/cup","title":""}},"duplicates":0,"changes":null,"watch_notes":[],"undelivered":[],"recent":[5]}');
CREATE TABLE failures (request INTEGER PRIMARY KEY, url TEXT, stage TEXT, reason TEXT, detail TEXT, hint TEXT);
INSERT INTO "failures" VALUES(3,'http://shop.example/pot','downloader','HTTP 500','','retries');
INSERT INTO "failures" VALUES(4,'http://shop.example/jug','downloader','too many redirects','still going after 20 hops, to http://shop.example/jug','max_redirects');
CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY, request INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES('345647511e4d3c904dc74060d67dcb04',4);
INSERT INTO "fingerprints" VALUES('3482e35a19106cf8771dcc687acc26b1',2);
INSERT INTO "fingerprints" VALUES('7b15b9b74f5a60105d9949dbf2108e53',6);
INSERT INTO "fingerprints" VALUES('e69e44ca1ffde85e5e1f538e6afc89a1',1);
INSERT INTO "fingerprints" VALUES('f284522519394bf208c8b6cf73728bd0',5);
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
INSERT INTO "items" VALUES(3,1,1,'{"data":{"name":"Jug","price":null},"type":"shop","identity":{"name":"Jug"},"parts":[[4,[]]]}','ace9f5927e2c54a50bc18d715c19e143',4);
INSERT INTO "items" VALUES(4,1,1,'{"data":{"name":"Cup","price":null},"type":"shop","identity":{"name":"Cup"},"parts":[[5,[]]]}','8f14ca7b6eea7aa93240b12515587288',5);
INSERT INTO "items" VALUES(5,1,1,'{"data":{"name":"Pan","price":null},"type":"shop","identity":{"name":"Pan"},"parts":[[6,[]]]}','c17b0ac3037d202fbf9a8dac440cf8a6',6);
CREATE TABLE notes (
    kind TEXT, reason TEXT, count INTEGER, url TEXT, example TEXT, hint TEXT, PRIMARY KEY (kind, reason)
);
INSERT INTO "notes" VALUES('unmatched','listing: on a first page, next found no link with ''a.next''',1,'http://shop.example/list/1','','');
INSERT INTO "notes" VALUES('unreadable','product: ''price'' is not readable as price',1,'http://shop.example/cup','ask','');
INSERT INTO "notes" VALUES('dead','HTTP 404',1,'http://shop.example/pan','http://shop.example/list/1','');
CREATE TABLE page_facts (request INTEGER PRIMARY KEY, facts TEXT NOT NULL);
INSERT INTO "page_facts" VALUES(1,'{"tally":{"items":5,"details":5}}');
INSERT INTO "page_facts" VALUES(5,'{"tally":{}}');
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
INSERT INTO "requests" VALUES(4,3,'shop.example',1,NULL,'{"url":"http://shop.example/jug","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"detail","text_only":true}');
INSERT INTO "requests" VALUES(5,2,'shop.example',1,NULL,'{"url":"http://shop.example/cup","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"detail","text_only":true}');
INSERT INTO "requests" VALUES(6,2,'shop.example',1,NULL,'{"url":"http://shop.example/pan","method":"GET","meta":{"page":"product"},"priority":1,"purpose":"product\ndetail","depth":1,"referer":"http://shop.example/list/1","home":"http://shop.example","role":"detail","text_only":true}');
CREATE TABLE results (
    request INTEGER PRIMARY KEY,
    links TEXT,  -- the ids of the requests that it led to, in order, duplicates too
    part TEXT  -- what it adds to the items that wait for it
);
INSERT INTO "results" VALUES(1,'[2,3,4,5,6]',NULL);
INSERT INTO "results" VALUES(2,NULL,'{"data":{"price":3.0},"type":"shop"}');
INSERT INTO "results" VALUES(5,NULL,'{"data":{"price":null},"type":"shop"}');
CREATE TABLE starts (place INTEGER PRIMARY KEY, request INTEGER NOT NULL UNIQUE ON CONFLICT IGNORE);
INSERT INTO "starts" VALUES(1,1);
CREATE TABLE state (section TEXT, key TEXT, value TEXT, durable INTEGER, PRIMARY KEY (section, key)) WITHOUT ROWID;
INSERT INTO "state" VALUES('cookies shop.example ','"basket;/;domain"','["basket","7","shop.example","/",false,false,false,null]',1);
INSERT INTO "state" VALUES('robots http://shop.example','"rules"','""',0);
INSERT INTO "state" VALUES('run','"run.date"','"2026-12-31"',1);
INSERT INTO "state" VALUES('run','"run.started_at"','"2026-12-31T08:02:54+00:00"',1);
CREATE TABLE timeline (second INTEGER PRIMARY KEY, pages INTEGER, items INTEGER);
INSERT INTO "timeline" VALUES(1,3,5);
CREATE INDEX pending ON requests (host, priority DESC, id) WHERE state = 0;
CREATE INDEX items_by_request ON items (request);
CREATE INDEX waiting ON items (turn) WHERE state = 0;
CREATE INDEX identities ON items (identity) WHERE identity IS NOT NULL;
COMMIT;
