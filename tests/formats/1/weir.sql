PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
INSERT INTO facts VALUES('rules_revision',5106004040048884585);
INSERT INTO facts VALUES('last_item',6);
CREATE TABLE categories (
  id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, save_path TEXT NOT NULL, mode INTEGER NOT NULL);
INSERT INTO categories VALUES(1,'tv','/srv/tv',0);
INSERT INTO categories VALUES(2,'slow','',1);
CREATE TABLE folders (path TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO folders VALUES('TV');
CREATE TABLE imports (source_id INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE, dealt_with_until INTEGER NOT NULL);
CREATE TABLE host_holds (host TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL, path TEXT NOT NULL, url TEXT NOT NULL, scope BLOB NOT NULL,
  interval INTEGER NOT NULL, title TEXT NOT NULL, last_poll INTEGER, retry_at INTEGER, last_error TEXT NOT NULL,
  failures INTEGER NOT NULL, primed INTEGER NOT NULL, is_local INTEGER NOT NULL, needs_judging INTEGER NOT NULL,
  etag TEXT NOT NULL, last_modified TEXT NOT NULL, digest BLOB NOT NULL,
  is_subscription INTEGER NOT NULL, enabled INTEGER NOT NULL);
INSERT INTO sources VALUES(1,'{cc57538e-feb3-442f-a8c0-5d7b2f756539}','TV\Tracker','http://127.0.0.1:8190/feed.xml?passkey=0123456789abcdef',X'74331e22618f2511fa5eb53d17bbcc41',3600,'Mock tracker',1798913631,NULL,'',0,1,1,0,'','',X'343533343530323335313932333132363938346170706c69636174696f6e2f7273732b786d6c323030',0,1);
INSERT INTO sources VALUES(2,'{ecdc38c9-94f6-46da-ae4e-82dc95ea5413}','Broken','http://127.0.0.1:8190/missing.xml',X'dec336c97ba71ccdca30f6728e52fea7',1800,'',1798913631,NULL,'http://127.0.0.1:8190/missing.xml answered 404',1,0,0,0,'','',X'',0,1);
INSERT INTO sources VALUES(3,'d8a8ebb3-b1ae-49d8-a015-43a3a68dac03','Search','http://127.0.0.1:8192/api',X'17395ba2cf07800318c8fd15bfc5bdcc',3600,'',NULL,NULL,'',0,0,0,0,'','',X'',1,0);
INSERT INTO sources VALUES(4,'6efff2b9-d365-41ee-b2e2-295cdc1ad674','Tool','https://github.com/example/tool',X'80eec1c196a2592a1e21798c4a212ecb',3600,'',NULL,NULL,'',0,0,0,0,'','',X'',1,0);
INSERT INTO sources VALUES(5,'62cc623f-2605-4d29-8fae-ad5498ca94cf','Talks','http://127.0.0.1:8190/feed.xml',X'3db45124e631837365fa9fb8d193f404',3600,'',1798913632,1798917314,'',0,1,1,0,'','',X'',1,0);
INSERT INTO sources VALUES(6,'435eb760-3d8e-497c-9769-f25628aff65f','Script','script:list',X'9d99343ca0eab1b7a7d4a21e46b3236e',3600,'',NULL,1798934400,'',0,0,0,0,'','',X'',1,0);
CREATE TABLE scopes (url_hash BLOB PRIMARY KEY, scope BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO scopes VALUES(X'09af2e1fb0a83121ffae7a86ef91b9d28dbf5a153876cd46c210c4418f96a2a5',X'dec336c97ba71ccdca30f6728e52fea7');
INSERT INTO scopes VALUES(X'b5579263b35f3a4f24b748ae0420004eaf443abfa0a716052921dd17d147d24c',X'74331e22618f2511fa5eb53d17bbcc41');
CREATE TABLE items (
  id INTEGER PRIMARY KEY, source_id INTEGER NOT NULL,
  read INTEGER NOT NULL, trimmed INTEGER NOT NULL, in_first_fetch INTEGER NOT NULL, date INTEGER NOT NULL,
  is_dated INTEGER NOT NULL, has_guid INTEGER NOT NULL, size INTEGER NOT NULL, title TEXT NOT NULL, guid TEXT NOT NULL,
  download_url TEXT NOT NULL, link TEXT NOT NULL, info_hash TEXT NOT NULL, author TEXT NOT NULL,
  category TEXT NOT NULL, description TEXT NOT NULL, seen_at INTEGER NOT NULL, seeders INTEGER,
  freeleech INTEGER NOT NULL);
INSERT INTO items VALUES(1,1,1,0,1,1798827232,1,1,734003200,'Show.S01E01.1080p','r1','http://127.0.0.1:8190/download/r1.torrent','','','','','',1798913631,NULL,0);
INSERT INTO items VALUES(2,1,1,0,1,1798827233,1,1,734003200,'Show.S01E02.1080p','r2','http://127.0.0.1:8190/download/r2.torrent','','','','','',1798913631,NULL,0);
INSERT INTO items VALUES(3,1,1,0,1,1798827234,1,1,734003200,'Show.S01E03.1080p','r3','http://127.0.0.1:8190/download/r3.torrent','','','','','',1798913631,NULL,0);
INSERT INTO items VALUES(4,1,0,0,1,1798827235,1,1,734003200,'Show.S01E04.1080p','r4','http://127.0.0.1:8190/download/r4.torrent','','','','','',1798913631,NULL,0);
INSERT INTO items VALUES(5,1,0,0,1,1798827236,1,1,734003200,'Фильм.720p','r5','http://127.0.0.1:8190/download/r5.torrent','','','','','',1798913631,NULL,0);
INSERT INTO items VALUES(6,1,0,0,1,1798827237,1,1,734003200,'Unread','r6','http://127.0.0.1:8190/download/r6.torrent','','','','','',1798913631,NULL,0);
CREATE TABLE rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL, last_old_item INTEGER NOT NULL, last_match INTEGER,
  document TEXT NOT NULL);
INSERT INTO rules VALUES(1,'Shows',1558721395249701118,6,1798913632,'{"addPaused":true,"addPriority":"normal","affectedFeeds":["http://127.0.0.1:8190/feed.xml?passkey=0123456789abcdef"],"archivePassword":"","assignedCategory":"tv","enabled":true,"episodeFilter":"S01E01-","ignoreDays":0,"lastMatch":"","minSize":1,"mustContain":"show 1080p","mustNotContain":"cam","previouslyMatchedEpisodes":[],"priority":0,"savePath":"","smartFilter":true,"torrentContentLayout":null,"torrentParams":{"category":"tv","save_path":"","skip_checking":false,"stopped":true,"tags":["one"]},"useRegex":false}');
INSERT INTO rules VALUES(2,'Stuck',3566893781044969615,6,NULL,'{"addPaused":null,"addPriority":"normal","affectedFeeds":["http://127.0.0.1:8190/feed.xml?passkey=0123456789abcdef"],"archivePassword":"unpack-me","assignedCategory":"slow","enabled":true,"episodeFilter":"","ignoreDays":0,"lastMatch":"","mustContain":"^фильм","mustNotContain":"","previouslyMatchedEpisodes":[],"priority":2,"savePath":"","smartFilter":false,"torrentContentLayout":null,"torrentParams":{"category":"slow","save_path":"","skip_checking":false,"stopped":null,"tags":[]},"useRegex":true}');
CREATE TABLE episodes (
  rule_id INTEGER NOT NULL REFERENCES rules ON DELETE CASCADE, key TEXT NOT NULL, series TEXT NOT NULL,
  UNIQUE (rule_id, key, series));
INSERT INTO episodes VALUES(1,'S01E01','show');
INSERT INTO episodes VALUES(1,'S01E02','show');
CREATE TABLE grabs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  state INTEGER NOT NULL, hold INTEGER NOT NULL, reason TEXT NOT NULL, key TEXT NOT NULL, ledger_keys BLOB NOT NULL,
  source_id INTEGER, item_id INTEGER, rule_id INTEGER, rule TEXT NOT NULL, is_backlog INTEGER NOT NULL,
  title TEXT NOT NULL, link TEXT NOT NULL, from_local INTEGER NOT NULL, info_hash TEXT NOT NULL, size INTEGER NOT NULL,
  category TEXT NOT NULL, save_path TEXT NOT NULL, tags TEXT NOT NULL, paused INTEGER, priority INTEGER NOT NULL,
  password TEXT NOT NULL, created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, attempts INTEGER NOT NULL,
  next_attempt INTEGER NOT NULL, kind INTEGER, client TEXT NOT NULL, client_path TEXT NOT NULL,
  origin INTEGER NOT NULL, is_requeue INTEGER NOT NULL, is_download INTEGER NOT NULL);
INSERT INTO grabs VALUES(1,2,0,'','a967aff71b706267',X'',1,1,1,'Shows',1,'Show.S01E01.1080p','',1,'8a3e57a0c6f2b02df0881df091161e14becfa85e',20,'tv','','one',1,1,'',1798913632,1798913632,0,0,0,'built-in','/srv/tv',0,0,0);
INSERT INTO grabs VALUES(2,2,0,'','f4b11c9184f8c420',X'',1,2,1,'Shows',1,'Show.S01E02.1080p','',1,'49a14c72fd5ba30776c27c5157d25e25b99e46b9',20,'tv','','one',1,1,'',1798913632,1798913632,0,0,0,'built-in','/srv/tv',0,0,0);
INSERT INTO grabs VALUES(3,5,1,'dismissed','',X'',1,3,1,'Shows',1,'Show.S01E03.1080p','',1,'',734003200,'tv','','one',1,1,'',1798913632,1798913632,0,0,NULL,'','',0,0,0);
INSERT INTO grabs VALUES(4,1,1,'the backlog limit is 2 old articles in 10 minutes','',X'',1,4,1,'Shows',1,'Show.S01E04.1080p','http://127.0.0.1:8190/download/r4.torrent',1,'',734003200,'tv','','one',1,1,'',1798913632,1798913632,0,0,NULL,'','',0,0,0);
INSERT INTO grabs VALUES(5,0,0,'client down: http://127.0.0.1:9/transmission/rpc cannot be reached: Failed to connect to 127.0.0.1 port 9 after 0 ms: Couldn''t connect to server','04d0bab0a3f99dbe',X'',1,5,2,'Stuck',1,'Фильм.720p','http://127.0.0.1:8190/download/r5.torrent',1,'c359c3a6ad9f2c3b0481332566612850e8630495',18,'slow','','',NULL,1,'unpack-me',1798913632,1798913632,1,0,0,'down','',0,0,0);
INSERT INTO grabs VALUES(6,1,0,'its subscription reviews first','',X'',5,NULL,NULL,'Talks',0,'Show.S01E01.1080p','http://127.0.0.1:8190/download/r1.torrent',1,'',734003200,'','','',NULL,1,'',1798913632,1798913632,0,0,NULL,'','',2,0,0);
INSERT INTO grabs VALUES(7,1,0,'its subscription reviews first','',X'',5,NULL,NULL,'Talks',0,'Unread','http://127.0.0.1:8190/download/r6.torrent',1,'',734003200,'','','',NULL,1,'',1798913632,1798913632,0,0,NULL,'','',2,0,0);
CREATE TABLE payloads (
  grab_id INTEGER PRIMARY KEY, name TEXT NOT NULL, single_file INTEGER NOT NULL, bytes BLOB NOT NULL);
INSERT INTO payloads VALUES(5,'Фильм.720p',1,X'64343a696e666f64363a6c656e67746869313865343a6e616d6531353ad0a4d0b8d0bbd18cd0bc2e3732307031323a7069656365206c656e67746869313633383465363a70696563657332303aa4ba6b017d4eea2be1d7d72def1bd5835490bcab373a707269766174656931656565');
CREATE TABLE recipes (
  grab_id INTEGER PRIMARY KEY, kind TEXT NOT NULL, media_type TEXT NOT NULL, mirrors TEXT NOT NULL, attributes TEXT NOT NULL,
  api_url TEXT NOT NULL, secret BLOB NOT NULL, staged_in TEXT, staged_version TEXT NOT NULL);
INSERT INTO recipes VALUES(6,'','application/x-bittorrent','','','http://127.0.0.1:8190/feed.xml',X'',NULL,'');
INSERT INTO recipes VALUES(7,'','application/x-bittorrent','','','http://127.0.0.1:8190/feed.xml',X'',NULL,'');
CREATE TABLE ledger (key BLOB PRIMARY KEY, grab_id INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO ledger VALUES(X'17e6dea93b39ce416b2460deea783143',1);
INSERT INTO ledger VALUES(X'439b7abb82ac312d22e2a2ea5b703d0d',4);
INSERT INTO ledger VALUES(X'4a43f0f6bd7b04f63e6fb376935163e5',7);
INSERT INTO ledger VALUES(X'7527ca156115864500b2dbc20b069fa4',1);
INSERT INTO ledger VALUES(X'7588dd107546be174bd5d3ebd2875ff7',2);
INSERT INTO ledger VALUES(X'7a6aa0690c27ad59a8e2fd79126dbe5f',3);
INSERT INTO ledger VALUES(X'87dae5cf18fab8d13c95b78077e483cf',5);
INSERT INTO ledger VALUES(X'8f5db64530757f4ed2d95ac0d87d71e4',3);
INSERT INTO ledger VALUES(X'9128ca2d64bb93dbce4d9cfcb883e3ec',1);
INSERT INTO ledger VALUES(X'ac3efa1707ca4e16c599164d93a31707',5);
INSERT INTO ledger VALUES(X'd727819c42ba0706889866fad83ff293',4);
INSERT INTO ledger VALUES(X'da47167a26eac799a1b793ff4dbde184',5);
INSERT INTO ledger VALUES(X'e6706057105d015db30c4156f5391ae7',6);
INSERT INTO ledger VALUES(X'f5f395436d7e3bf3bc5869e3593483f0',2);
INSERT INTO ledger VALUES(X'f9f05c3e8bd6e96123d936f88c60dc99',2);
CREATE TABLE events (
  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, rule TEXT NOT NULL, title TEXT NOT NULL, info_hash TEXT NOT NULL,
  outcome INTEGER NOT NULL, detail TEXT NOT NULL, action INTEGER NOT NULL);
INSERT INTO events VALUES(1,1798913632,'Shows','Show.S01E03.1080p','',3,'waits in review, with 1 more: the backlog limit is 2 old articles in 10 minutes',0);
INSERT INTO events VALUES(2,1798913632,'Shows','Show.S01E01.1080p','8a3e57a0c6f2b02df0881df091161e14becfa85e',0,'',0);
INSERT INTO events VALUES(3,1798913632,'Shows','Show.S01E02.1080p','49a14c72fd5ba30776c27c5157d25e25b99e46b9',0,'',0);
INSERT INTO events VALUES(4,1798913632,'Stuck','Фильм.720p','',2,'client down: http://127.0.0.1:9/transmission/rpc cannot be reached: Failed to connect to 127.0.0.1 port 9 after 0 ms: Couldn''t connect to server; tried again at the next pass',0);
INSERT INTO events VALUES(5,1798913632,'Shows','Show.S01E03.1080p','',1,'dismissed in review',0);
INSERT INTO events VALUES(6,1798913632,'Talks','Show.S01E01.1080p','',3,'waits in review, with 1 more: its subscription reviews first',1);
INSERT INTO events VALUES(7,1798913632,'Script','script:list','',0,'Script subscription created or changed; arguments: [one]',3);
INSERT INTO events VALUES(8,1798913633,'(keys)','helper','',0,'Key made, with api:config',3);
CREATE TABLE subscriptions (
  source_id INTEGER PRIMARY KEY, document TEXT NOT NULL, secret BLOB NOT NULL, reviews_next INTEGER NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
INSERT INTO subscriptions VALUES(3,'{"autoplay":false,"backlog":{"mode":"from_now"},"card_ratio":"2:1","category_id":null,"category_map":[],"enabled":false,"every_release":false,"filters":{"languages":[],"max_duration_seconds":null,"min_duration_seconds":null,"min_height":null,"published_after":null,"title_contains":[],"title_excludes":[]},"git_release":{"architectures":[],"asset_patterns":[],"forge":null,"platforms":[],"prereleases":false,"source_archives":false},"indexer_search":{"hide_passworded":false,"query":"lantern"},"interval_seconds":3600,"kind":"indexer","mode":"review","name":"Search","priority":"normal","schedule":null,"script_arguments":[],"source_categories":["5000"],"url":"http://127.0.0.1:8192/api","view":"list"}',X'48829fb215967356305aa61f476b08cc06669f11b343a24177ab7244c396c3ef44b4dae80ba86b0d04dd57b4ba18ffb7697a435cb0d8134136c0',0,1798913632,1798913632);
INSERT INTO subscriptions VALUES(4,'{"autoplay":false,"backlog":{"mode":"from_now"},"card_ratio":"2:1","category_id":null,"category_map":[],"enabled":false,"every_release":false,"filters":{"languages":[],"max_duration_seconds":null,"min_duration_seconds":null,"min_height":null,"published_after":null,"title_contains":[],"title_excludes":[]},"git_release":{"architectures":[],"asset_patterns":[],"forge":null,"platforms":["linux"],"prereleases":false,"source_archives":false},"indexer_search":{"hide_passworded":false},"interval_seconds":3600,"kind":"git_release","mode":"review","name":"Tool","priority":"normal","schedule":null,"script_arguments":[],"source_categories":[],"url":"https://github.com/example/tool","view":"list"}',X'',0,1798913632,1798913632);
INSERT INTO subscriptions VALUES(5,'{"autoplay":false,"backlog":{"mode":"review_all"},"card_ratio":"2:1","category_id":null,"category_map":[],"enabled":false,"every_release":false,"filters":{"languages":[],"max_duration_seconds":null,"min_duration_seconds":null,"min_height":null,"published_after":null,"title_contains":["unread","s01e01"],"title_excludes":[]},"git_release":{"architectures":[],"asset_patterns":[],"forge":null,"platforms":[],"prereleases":false,"source_archives":false},"indexer_search":{"hide_passworded":false},"interval_seconds":3600,"kind":"feed","mode":"review","name":"Talks","priority":"normal","schedule":null,"script_arguments":[],"source_categories":[],"url":"http://127.0.0.1:8190/feed.xml","view":"list"}',X'',0,1798913632,1798913632);
INSERT INTO subscriptions VALUES(6,'{"autoplay":false,"backlog":{"mode":"from_now"},"card_ratio":"2:1","category_id":null,"category_map":[],"enabled":false,"every_release":false,"filters":{"languages":[],"max_duration_seconds":null,"min_duration_seconds":null,"min_height":null,"published_after":null,"title_contains":[],"title_excludes":[]},"git_release":{"architectures":[],"asset_patterns":[],"forge":null,"platforms":[],"prereleases":false,"source_archives":false},"indexer_search":{"hide_passworded":false},"interval_seconds":3600,"kind":"script","mode":"review","name":"Script","priority":"normal","schedule":"@daily","script_arguments":["one"],"source_categories":[],"url":"script:list","view":"list"}',X'',0,1798913632,1798913632);
CREATE TABLE hits (
  uid TEXT NOT NULL UNIQUE, source_id INTEGER NOT NULL, discovered_at INTEGER NOT NULL, grab_id INTEGER,
  reason TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL, url TEXT NOT NULL, published INTEGER, duration INTEGER,
  season INTEGER, episode INTEGER, size INTEGER NOT NULL, media_type TEXT NOT NULL, category TEXT NOT NULL,
  attributes TEXT NOT NULL, password TEXT NOT NULL, wanted TEXT NOT NULL, got TEXT NOT NULL);
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8ffe-4cbb4dbdcd20',5,1798913632850,NULL,'title_not_included','id:r5','Фильм.720p','http://127.0.0.1:8190/download/r5.torrent',1798827236,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','unread or s01e01','');
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8ffd-2e369566fe3a',5,1798913632850,NULL,'title_not_included','id:r4','Show.S01E04.1080p','http://127.0.0.1:8190/download/r4.torrent',1798827235,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','unread or s01e01','');
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8ffc-049f389731a2',5,1798913632850,NULL,'title_not_included','id:r3','Show.S01E03.1080p','http://127.0.0.1:8190/download/r3.torrent',1798827234,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','unread or s01e01','');
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8ffb-898ac648ed10',5,1798913632850,NULL,'title_not_included','id:r2','Show.S01E02.1080p','http://127.0.0.1:8190/download/r2.torrent',1798827233,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','unread or s01e01','');
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8ffa-3b822fb9dff1',5,1798913632850,6,'','id:r1','Show.S01E01.1080p','http://127.0.0.1:8190/download/r1.torrent',1798827232,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','','');
INSERT INTO hits VALUES('01a2d79b-aa52-7fff-8fff-3e9c6cc4b685',5,1798913632850,7,'','id:r6','Unread','http://127.0.0.1:8190/download/r6.torrent',1798827237,NULL,NULL,NULL,734003200,'application/x-bittorrent','','','','','');
CREATE TABLE seen (source_id INTEGER NOT NULL, key BLOB NOT NULL, hit TEXT, PRIMARY KEY (source_id, key)) WITHOUT ROWID;
INSERT INTO seen VALUES(5,X'06d6bf041103dfbd46e6c464f64240bf','01a2d79b-aa52-7fff-8ffb-898ac648ed10');
INSERT INTO seen VALUES(5,X'1ab310556c97f2aef43809fa2e725795','01a2d79b-aa52-7fff-8fff-3e9c6cc4b685');
INSERT INTO seen VALUES(5,X'98a7b13f6218fe6e3f84ce6eda37943d','01a2d79b-aa52-7fff-8ffa-3b822fb9dff1');
INSERT INTO seen VALUES(5,X'9f7a07b7de42a73f0ba942734d2623f5','01a2d79b-aa52-7fff-8ffd-2e369566fe3a');
INSERT INTO seen VALUES(5,X'e4217f9e5a5e92627d0ccd8faceb75b3','01a2d79b-aa52-7fff-8ffe-4cbb4dbdcd20');
INSERT INTO seen VALUES(5,X'fc4a3677fa55a3797ea454336cf6764f','01a2d79b-aa52-7fff-8ffc-049f389731a2');
CREATE TABLE runs (
  uid TEXT NOT NULL, source_id INTEGER NOT NULL, started_at INTEGER NOT NULL, finished_at INTEGER NOT NULL,
  found INTEGER NOT NULL, accepted INTEGER NOT NULL, skipped INTEGER NOT NULL, error TEXT NOT NULL, warning TEXT NOT NULL);
INSERT INTO runs VALUES('9cac0f83-a485-4a32-bce0-0f85d56f0324',5,1798913632849,1798913632850,6,2,4,'','');
CREATE TABLE indexers (
  uid TEXT PRIMARY KEY, name TEXT NOT NULL, url TEXT NOT NULL, secret BLOB NOT NULL, categories TEXT NOT NULL,
  enabled INTEGER NOT NULL, list_style TEXT NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL);
INSERT INTO indexers VALUES('0a923bb7-0c8f-44d4-b893-3639fcd18512','Main','http://127.0.0.1:8192/api',X'230bed7efffb9ae2a6e4df77749ffaf8b173072936340936dc2f50ce7544f9b8e5e6b8ad7b822f7b6f94be6f325ecc24a56cca084f0b9dc3a552','5000',1,'compact',1798913632,1798913632);
CREATE TABLE site_rules (id TEXT PRIMARY KEY, document TEXT NOT NULL, enabled INTEGER NOT NULL);
INSERT INTO site_rules VALUES('site','{"group":"tv","id":"site","match":{"hosts":["example.org"]},"name":"Site","package":{"from":"title"},"steps":[{"kind":"fetch"},{"into":"links","kind":"regex","pattern":"(x)"}],"version":1}',1);
CREATE TABLE api_keys (
  uid TEXT PRIMARY KEY, name TEXT NOT NULL, scopes TEXT NOT NULL, created_at INTEGER NOT NULL, hash BLOB NOT NULL UNIQUE);
INSERT INTO api_keys VALUES('7c33f879-0ba9-4c70-bc15-cbce83f18672','helper','api:config',1798913633,X'a4fbd0b5dc206d5866e7be3dffa11a32d650c16876f4792b5ed0c1c6c399edee');
CREATE TABLE gateway_values (key TEXT PRIMARY KEY, expires INTEGER NOT NULL, value BLOB NOT NULL);
CREATE TABLE gateway_cache (
  start INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, expires INTEGER NOT NULL, value BLOB NOT NULL);
CREATE TABLE gateway_spending (
  budget TEXT, returns INTEGER, units INTEGER NOT NULL, PRIMARY KEY (budget, returns)) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('categories',2);
INSERT INTO sqlite_sequence VALUES('sources',6);
INSERT INTO sqlite_sequence VALUES('rules',2);
INSERT INTO sqlite_sequence VALUES('grabs',7);
CREATE UNIQUE INDEX sources_by_uid ON sources (uid);
CREATE UNIQUE INDEX feeds_by_path ON sources (path) WHERE NOT is_subscription;
CREATE UNIQUE INDEX feeds_by_url ON sources (url) WHERE NOT is_subscription;
CREATE INDEX sources_to_judge ON sources (id) WHERE needs_judging;
CREATE INDEX items_by_source ON items (source_id, trimmed, date, id, read);
CREATE INDEX grabs_by_state ON grabs (state);
CREATE INDEX grabs_by_rule ON grabs (rule_id, state);
CREATE INDEX audit_events ON events (id) WHERE action >= 2;
CREATE INDEX hits_by_source ON hits (source_id, discovered_at, uid, grab_id);
CREATE INDEX runs_by_source ON runs (source_id);
CREATE INDEX gateway_values_by_expiry ON gateway_values (expires);
CREATE INDEX gateway_cache_by_expiry ON gateway_cache (expires);
COMMIT;
PRAGMA user_version = 1;
