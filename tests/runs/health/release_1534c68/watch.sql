PRAGMA application_id = 1380865876;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, started_at TEXT NOT NULL, kind TEXT NOT NULL, change TEXT NOT NULL
);
INSERT INTO "changes" VALUES(1,1,'2026-12-31T09:04:30.595+00:00','gone','{"id":"49963d72-9b19-4bf9-abf3-ef8a451e4c13","change":"gone","at":"2026-12-31T09:04:31+00:00","run":2,"type":"site","key":{"name":"seed 0"},"item":{"name":"seed 0","price":100},"before":{}}');
CREATE TABLE known (
    type INTEGER NOT NULL REFERENCES types ON DELETE CASCADE, key TEXT NOT NULL, item TEXT NOT NULL,
    unsure TEXT NOT NULL,  -- an object whose keys are the fields that have nothing to be compared with
    state TEXT NOT NULL,  -- present, gone, or aside: it may be missing for a reason of our own
    PRIMARY KEY (type, key)
);
INSERT INTO "known" VALUES(1,'{"name":"seed 0"}','{"name":"seed 0","price":100}','{}','gone');
INSERT INTO "known" VALUES(1,'{"name":"seed 1"}','{"name":"seed 1","price":101}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 2"}','{"name":"seed 2","price":102}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 3"}','{"name":"seed 3","price":103}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 4"}','{"name":"seed 4","price":104}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 5"}','{"name":"seed 5","price":105}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 6"}','{"name":"seed 6","price":106}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 7"}','{"name":"seed 7","price":107}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 8"}','{"name":"seed 8","price":108}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 9"}','{"name":"seed 9","price":109}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 10"}','{"name":"seed 10","price":110}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 11"}','{"name":"seed 11","price":111}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 12"}','{"name":"seed 12","price":112}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 13"}','{"name":"seed 13","price":113}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 14"}','{"name":"seed 14","price":114}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 15"}','{"name":"seed 15","price":115}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 16"}','{"name":"seed 16","price":116}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 17"}','{"name":"seed 17","price":117}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 18"}','{"name":"seed 18","price":118}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 19"}','{"name":"seed 19","price":119}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 20"}','{"name":"seed 20","price":120}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 21"}','{"name":"seed 21","price":121}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 22"}','{"name":"seed 22","price":122}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 23"}','{"name":"seed 23","price":123}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 24"}','{"name":"seed 24","price":124}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 25"}','{"name":"seed 25","price":125}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 26"}','{"name":"seed 26","price":126}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 27"}','{"name":"seed 27","price":127}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 28"}','{"name":"seed 28","price":128}','{}','present');
INSERT INTO "known" VALUES(1,'{"name":"seed 29"}','{"name":"seed 29","price":129}','{}','present');
CREATE TABLE messages (number INTEGER PRIMARY KEY, series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, address TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    vars TEXT NOT NULL,  -- a digest of each that counts
    run INTEGER NOT NULL DEFAULT 0,  -- the last one that was judged
    started_at TEXT NOT NULL DEFAULT '',
    is_healthy INTEGER  -- null until a run has been
);
INSERT INTO "series" VALUES(1,'{}',2,'2026-12-31T09:04:30.595+00:00',1);
CREATE TABLE types (
    id INTEGER PRIMARY KEY, series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE, name TEXT NOT NULL,
    since TEXT NOT NULL,  -- when the run began that is its starting point
    key_rule TEXT NOT NULL, rules TEXT NOT NULL
);
INSERT INTO "types" VALUES(1,1,'site','2026-12-31T09:04:24.847+00:00','[null, {"name": "[null, null, \"3be2dd8a4b170e18\"]"}]','{"name": "[null, null, \"3be2dd8a4b170e18\"]", "price": "[null, null, \"252ef0a453462abd\"]"}');
CREATE INDEX changes_by_run ON changes (started_at);
COMMIT;
