PRAGMA application_id = 1380077131;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE dead_links (url TEXT PRIMARY KEY, reason TEXT, found_on TEXT);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "facts" VALUES('accepted','false');
INSERT INTO "facts" VALUES('active_at','1798707871.9790628');
INSERT INTO "facts" VALUES('digests','{"crawl":"2be3cb625cda5946","fields":{"list":{"name":"3be2dd8a4b170e18","price":"252ef0a453462abd"},"":{}},"vars":{}}');
INSERT INTO "facts" VALUES('first_rules','{"crawl":"2be3cb625cda5946","fields":{"list":{"name":"3be2dd8a4b170e18","price":"252ef0a453462abd"},"":{}},"python":null}');
INSERT INTO "facts" VALUES('inputs','{"the setting locale":"7376b2cbfa0ad26e","the setting timezone":"7376b2cbfa0ad26e","the setting encoding":"7376b2cbfa0ad26e","the setting headers":"7376b2cbfa0ad26e"}');
INSERT INTO "facts" VALUES('marks','{"rules":"9ebec74f61ca5a9c","vars":"01e7b720ff566d53","limits":"7dcfda0eafc91a3d"}');
INSERT INTO "facts" VALUES('name','"site"');
INSERT INTO "facts" VALUES('pages','{"list":3}');
INSERT INTO "facts" VALUES('queue','"sqlite"');
INSERT INTO "facts" VALUES('seconds','0.9874389130000054');
INSERT INTO "facts" VALUES('started_at','"2026-12-31T09:04:30.595+00:00"');
INSERT INTO "facts" VALUES('suspects','[]');
INSERT INTO "facts" VALUES('tables','{"site":["name","price"]}');
INSERT INTO "facts" VALUES('verdict','{"healthy":true,"tables":{"site":{"items":29,"filled":{"name":29,"price":29}}},"problems":[],"ending":null,"gaps":0,"list_pages":3,"gap_pages":[],"blank_pages":{},"duplicates":0,"changes":{"new":0,"changed":0,"gone":1,"back":0},"watch_notes":[],"undelivered":[],"recent":[29,30]}');
CREATE TABLE failures (request INTEGER PRIMARY KEY, url TEXT, stage TEXT, reason TEXT, detail TEXT, hint TEXT);
CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY, request INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "fingerprints" VALUES('18ba34a056a6568d00f6e9af8294472a',3);
INSERT INTO "fingerprints" VALUES('55ddadb4cd2400961baa83210c2071fd',2);
INSERT INTO "fingerprints" VALUES('a26cd967835a9930817e16dfb2f15370',1);
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    request INTEGER NOT NULL,
    state INTEGER NOT NULL,
    item TEXT NOT NULL,
    identity TEXT,
    turn INTEGER NOT NULL  -- the request that it waits for, or whose end made it whole
);
INSERT INTO "items" VALUES(1,1,1,'{"data":{"name":"seed 1","price":101},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(2,1,1,'{"data":{"name":"seed 2","price":102},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(3,1,1,'{"data":{"name":"seed 3","price":103},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(4,1,1,'{"data":{"name":"seed 4","price":104},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(5,1,1,'{"data":{"name":"seed 5","price":105},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(6,1,1,'{"data":{"name":"seed 6","price":106},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(7,1,1,'{"data":{"name":"seed 7","price":107},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(8,1,1,'{"data":{"name":"seed 8","price":108},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(9,1,1,'{"data":{"name":"seed 9","price":109},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(10,1,1,'{"data":{"name":"seed 10","price":110},"type":"site"}',NULL,1);
INSERT INTO "items" VALUES(11,2,1,'{"data":{"name":"seed 11","price":111},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(12,2,1,'{"data":{"name":"seed 12","price":112},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(13,2,1,'{"data":{"name":"seed 13","price":113},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(14,2,1,'{"data":{"name":"seed 14","price":114},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(15,2,1,'{"data":{"name":"seed 15","price":115},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(16,2,1,'{"data":{"name":"seed 16","price":116},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(17,2,1,'{"data":{"name":"seed 17","price":117},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(18,2,1,'{"data":{"name":"seed 18","price":118},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(19,2,1,'{"data":{"name":"seed 19","price":119},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(20,2,1,'{"data":{"name":"seed 20","price":120},"type":"site"}',NULL,2);
INSERT INTO "items" VALUES(21,3,1,'{"data":{"name":"seed 21","price":121},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(22,3,1,'{"data":{"name":"seed 22","price":122},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(23,3,1,'{"data":{"name":"seed 23","price":123},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(24,3,1,'{"data":{"name":"seed 24","price":124},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(25,3,1,'{"data":{"name":"seed 25","price":125},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(26,3,1,'{"data":{"name":"seed 26","price":126},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(27,3,1,'{"data":{"name":"seed 27","price":127},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(28,3,1,'{"data":{"name":"seed 28","price":128},"type":"site"}',NULL,3);
INSERT INTO "items" VALUES(29,3,1,'{"data":{"name":"seed 29","price":129},"type":"site"}',NULL,3);
CREATE TABLE notes (
    kind TEXT, reason TEXT, count INTEGER, url TEXT, example TEXT, hint TEXT, PRIMARY KEY (kind, reason)
);
CREATE TABLE page_facts (request INTEGER PRIMARY KEY, facts TEXT NOT NULL);
INSERT INTO "page_facts" VALUES(1,'{"tally":{"items":10,"next":"55ddadb4cd2400961baa83210c2071fd","layout":[3805897420,2735622647,1152675790,2989516486,3102038733]}}');
INSERT INTO "page_facts" VALUES(2,'{"tally":{"items":10,"next":"18ba34a056a6568d00f6e9af8294472a","layout":[3805897420,2735622647,1152675790,2989516486,3102038733]}}');
INSERT INTO "page_facts" VALUES(3,'{"tally":{"items":9,"layout":[3805897420,2735622647,1152675790,2989516486,3102038733],"addresses":[75129129,1937592767,3821161518,2495970488,231484674,2060131732,3836708919,2477308065,178383131]}}');
CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    state INTEGER NOT NULL,
    host TEXT NOT NULL,
    priority INTEGER NOT NULL,
    alias INTEGER,  -- the request that owns the page to which this one was redirected
    request TEXT
);
INSERT INTO "requests" VALUES(1,2,'seeds.example',0,NULL,'{"url":"http://seeds.example/0","method":"GET","meta":{"page":"list"},"purpose":"list","depth":0,"home":"http://seeds.example","role":"page","text_only":true}');
INSERT INTO "requests" VALUES(2,2,'seeds.example',0,NULL,'{"url":"http://seeds.example/1","method":"GET","meta":{"page":"list","_paging":{"number":2,"first":"a26cd967835a9930817e16dfb2f15370"}},"purpose":"list","depth":0,"referer":"http://seeds.example/0","home":"http://seeds.example","role":"page","text_only":true}');
INSERT INTO "requests" VALUES(3,2,'seeds.example',0,NULL,'{"url":"http://seeds.example/2","method":"GET","meta":{"page":"list","_paging":{"number":3,"first":"a26cd967835a9930817e16dfb2f15370"}},"purpose":"list","depth":0,"referer":"http://seeds.example/1","home":"http://seeds.example","role":"page","text_only":true}');
CREATE TABLE results (
    request INTEGER PRIMARY KEY,
    links TEXT,  -- the ids of the requests that it led to, in order, duplicates too
    part TEXT  -- what it adds to the items that wait for it
);
INSERT INTO "results" VALUES(1,'[2]',NULL);
INSERT INTO "results" VALUES(2,'[3]',NULL);
CREATE TABLE starts (place INTEGER PRIMARY KEY, request INTEGER NOT NULL UNIQUE ON CONFLICT IGNORE);
INSERT INTO "starts" VALUES(1,1);
CREATE TABLE state (section TEXT, key TEXT, value TEXT, durable INTEGER, PRIMARY KEY (section, key)) WITHOUT ROWID;
INSERT INTO "state" VALUES('robots http://seeds.example','"rules"','""',0);
INSERT INTO "state" VALUES('run','"run.date"','"2026-12-31"',1);
INSERT INTO "state" VALUES('run','"run.started_at"','"2026-12-31T09:04:30+00:00"',1);
CREATE TABLE timeline (second INTEGER PRIMARY KEY, pages INTEGER, items INTEGER);
INSERT INTO "timeline" VALUES(1,3,29);
CREATE INDEX pending ON requests (host, priority DESC, id) WHERE state = 0;
CREATE INDEX items_by_request ON items (request);
CREATE INDEX waiting ON items (turn) WHERE state = 0;
CREATE INDEX identities ON items (identity) WHERE identity IS NOT NULL;
COMMIT;
