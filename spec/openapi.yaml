openapi: 3.1.0
info:
  title: Weir
  version: "1"
  description: >-
    The JSON routes. qBittorrent's /api/v2, Newznab's /api and /torznab, /mcp and /metrics follow their own protocols.
    An operation that names a scope also takes a key that has it; the others need the admin's key.
security: [{bearer: []}, {header: []}, {query: []}]

x-shorthand:
  - &text {type: string}
  - &texts {type: array, items: *text}
  - &integer {type: integer}
  - &flag {type: boolean}
  - &object {type: object}
  - &uuid {type: string, format: uuid}
  - &date {type: string, format: date-time}
  - &seconds {type: integer, description: "Unix seconds; 0 is never"}
  - &text_or_null {type: [string, "null"]}
  - &integer_or_null {type: [integer, "null"]}
  - &flag_or_null {type: [boolean, "null"]}
  - &date_or_null {type: [string, "null"], format: date-time}
  - &error {$ref: "#/components/responses/Error"}
  - &id {name: id, in: path, required: true, schema: *text}
  - &name {name: name, in: path, required: true, schema: *text}

paths:
  /healthz:
    get:
      summary: Whether it runs
      tags: [Daemon]
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {status: *text}}}}}
        default: *error
  /readyz:
    get:
      summary: Whether it can store; 503 if not
      tags: [Daemon]
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {status: *text,
          reason: *text}}}}}
        default: *error
  /openapi.json:
    get:
      summary: This document
      tags: [Daemon]
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: *object}}}
        default: *error
  /api/v1/health:
    get:
      summary: Whether it runs, and its version
      tags: [Daemon]
      security: []
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {status: *text,
          version: *text}}}}}
        default: *error
  /api/v1/status:
    get:
      summary: What is failing, waiting and due next, and the budgets left
      tags: [Daemon]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: *error
  /api/v1/backup:
    get:
      summary: The database, keys, settings and scripts as one file
      tags: [Daemon]
      responses:
        "200": {description: OK, content: {application/vnd.sqlite3: {}}}
        default: *error
  /api/v1/import:
    post:
      summary: Add feeds with the articles and read flags of another program
      tags: [Daemon]
      requestBody: {content: {application/json: {schema: {type: object, properties: {program: *text, folders: *texts,
        info_hashes: *texts, feeds: {type: array, items: {$ref: "#/components/schemas/ImportedFeed"}}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {feeds: {type: array,
          items: {type: object, properties: {id: *integer, path: *text, error: *text}}}}}}}}
        default: *error
  /api/v1/keys:
    get:
      summary: List the keys
      tags: [Daemon]
      security: [{bearer: ["api:admin"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Key"}}}}}
        default: *error
    post:
      summary: Make a key, whose token is shown only here
      tags: [Daemon]
      security: [{bearer: ["api:admin"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Key"}}}}
        default: *error
  /api/v1/keys/{id}:
    parameters: [*id]
    delete:
      summary: Revoke a key
      tags: [Daemon]
      security: [{bearer: ["api:admin"]}]
      responses:
        "204": {description: Done}
        default: *error
  /api/v1/audit:
    get:
      summary: The audit log, newest first
      tags: [Daemon]
      security: [{bearer: ["api:admin"]}]
      parameters: [{name: limit, in: query, schema: *integer}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {records: {type: array,
          items: {type: object, properties: {at: *date, action: *text, subject: *text, title: *text,
          detail: *text}}}}}}}}
        default: *error
  /api/rss:
    get:
      summary: Settings, feeds, folders and rules
      tags: [Feeds]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {enabled: *flag,
          max_articles: *integer, default_refresh_secs: *integer, min_refresh_secs: *integer, feeds: {type: array,
          items: {$ref: "#/components/schemas/Feed"}}, folders: *texts, rules: {type: array,
          items: {$ref: "#/components/schemas/Rule"}}}}}}}
        default: *error
  /api/rss/feeds:
    get:
      summary: List the feeds
      tags: [Feeds]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Feed"}}}}}
        default: *error
    post:
      summary: Add a feed; url is required
      tags: [Feeds]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/FeedEdit"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
        default: *error
  /api/rss/feeds/{id}:
    parameters: [*id]
    patch:
      summary: Change a feed
      tags: [Feeds]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/FeedEdit"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
        default: *error
    delete:
      summary: Remove a feed
      tags: [Feeds]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {removed: *text}}}}}
        default: *error
  /api/rss/feeds/{id}/refresh:
    parameters: [*id]
    post:
      summary: Fetch a feed, and wait for the rules and their first attempt
      tags: [Feeds]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
        default: *error
  /api/rss/feeds/{id}/articles:
    parameters: [*id]
    get:
      summary: Its articles, newest first
      tags: [Feeds]
      parameters: [{name: unread, in: query, schema: *text}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Article"}}}}}
        default: *error
  /api/rss/feeds/{id}/read:
    parameters: [*id]
    post:
      summary: Mark one article read, or all
      tags: [Feeds]
      requestBody: {content: {application/json: {schema: {type: object, properties: {guid: *text}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {marked: *integer}}}}}
        default: *error
  /api/rss/feeds/{id}/download:
    parameters: [*id]
    post:
      summary: Download an article, past the rules and the ledger
      tags: [Feeds]
      requestBody: {content: {application/json: {schema: {type: object, required: [guid], properties: {guid: *text,
        category: *text, save_path: *text, paused: *flag}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {info_hash: *text,
          already: *flag}}}}}
        default: *error
  /api/rss/articles:
    get:
      summary: Look through the articles of many feeds, newest first
      tags: [Feeds]
      parameters: [{name: feeds, in: query, schema: *text}, {name: q, in: query, schema: *text},
        {name: named, in: query, schema: *text}, {name: unread, in: query, schema: *flag},
        {name: limit, in: query, schema: *integer}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {total: *integer,
          items: {type: array, items: {$ref: "#/components/schemas/Article"}}}}}}}
        default: *error
  /api/rss/refresh:
    post:
      summary: Fetch every feed in the background
      tags: [Feeds]
      responses:
        "202": {description: Accepted, content: {application/json: {schema: {type: object,
          properties: {refreshing: *integer}}}}}
        default: *error
  /api/rss/folders:
    post:
      summary: Add a folder
      tags: [Feeds]
      requestBody: {content: {application/json: {schema: {type: object, required: [path], properties: {path: *text}}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {type: object,
          properties: {folders: *texts}}}}}
        default: *error
  /api/rss/rules:
    get:
      summary: List the rules, by priority and then name
      tags: [Rules]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Rule"}}}}}
        default: *error
  /api/rss/rules/{name}:
    parameters: [*name]
    put:
      summary: Add or replace a rule
      tags: [Rules]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
        default: *error
    delete:
      summary: Remove a rule
      tags: [Rules]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {removed: *text}}}}}
        default: *error
  /api/rss/rules/{name}/rename:
    parameters: [*name]
    post:
      summary: Rename a rule
      tags: [Rules]
      requestBody: {content: {application/json: {schema: {type: object, required: [name], properties: {name: *text}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {name: *text}}}}}
        default: *error
  /api/rss/rules/{name}/matching:
    parameters: [*name]
    get:
      summary: The stored articles that a rule matches
      tags: [Rules]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Matching"}}}}
        default: *error
  /api/rss/preview:
    post:
      summary: The same for a draft
      tags: [Rules]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Matching"}}}}
        default: *error
  /api/v1/replay:
    post:
      summary: What a draft would have taken, beside the other rules
      tags: [Rules]
      parameters: [{name: only, in: query, schema: {const: on_save}}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {articles: *integer,
          gained: {type: array, items: {$ref: "#/components/schemas/Prospect"}}, lost: {type: array,
          items: {$ref: "#/components/schemas/Prospect"}}, kept: {type: array,
          items: {$ref: "#/components/schemas/Prospect"}}, on_save: {type: array,
          items: {$ref: "#/components/schemas/Prospect"}}}}}}}
        default: *error
  /api/v1/why:
    get:
      summary: What became of the titles that hold q
      tags: [Rules]
      parameters: [{name: q, in: query, required: true, schema: *text}, {name: limit, in: query, schema: *integer}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {total: *integer,
          items: {type: array, items: {$ref: "#/components/schemas/Finding"}}, failing_sources: {type: array,
          items: {type: object, properties: {name: *text, error: *text, failures: *integer,
          last_poll: *integer_or_null}}}, matching_rules: *texts, rejections: {type: array,
          items: {$ref: "#/components/schemas/Rejection"}}}}}}}
        default: *error
  /api/categories:
    get:
      summary: List the categories
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Category"}}}}}
        default: *error
    post:
      summary: Add a category
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
        default: *error
  /api/categories/{name}:
    parameters: [*name]
    put:
      summary: Change or rename a category
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
        default: *error
    delete:
      summary: Remove a category
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {cleared: *integer}}}}}
        default: *error
  /api/workflows/activity:
    get:
      summary: The last 500 events
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object,
          properties: {activity: {type: array, items: {$ref: "#/components/schemas/Event"}}}}}}}
        default: *error
  /api/v1/review:
    get:
      summary: What waits for a person, oldest first
      tags: [Delivery]
      parameters: [{name: limit, in: query, schema: *integer}, {name: offset, in: query, schema: *integer},
        {name: rule, in: query, schema: *text}, {name: ids, in: query, schema: *text}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grabs"}}}}
        default: *error
  /api/v1/review/queue:
    post:
      summary: Queue all that the filter leaves
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GrabFilter"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {decided: *integer}}}}}
        default: *error
  /api/v1/review/dismiss:
    post:
      summary: Dismiss all that the filter leaves
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GrabFilter"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {decided: *integer}}}}}
        default: *error
  /api/v1/review/{id}/queue:
    parameters: [*id]
    post:
      summary: Queue one
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grab"}}}}
        default: *error
  /api/v1/review/{id}/dismiss:
    parameters: [*id]
    post:
      summary: Dismiss one
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grab"}}}}
        default: *error
  /api/v1/outbox:
    get:
      summary: What is on its way to a client, oldest first
      tags: [Delivery]
      parameters: [{name: limit, in: query, schema: *integer}, {name: offset, in: query, schema: *integer},
        {name: rule, in: query, schema: *text}, {name: ids, in: query, schema: *text}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grabs"}}}}
        default: *error
  /api/v1/outbox/retry:
    post:
      summary: Try all that the filter leaves now
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GrabFilter"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grabs"}}}}
        default: *error
  /api/v1/outbox/cancel:
    post:
      summary: Cancel all that the filter leaves
      tags: [Delivery]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/GrabFilter"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grabs"}}}}
        default: *error
  /api/v1/outbox/{id}/retry:
    parameters: [*id]
    post:
      summary: Try one now
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grab"}}}}
        default: *error
  /api/v1/outbox/{id}:
    parameters: [*id]
    delete:
      summary: Cancel one
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Grab"}}}}
        default: *error
  /api/v1/clients:
    get:
      summary: List the download clients
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array, items: {type: object,
          properties: {name: *text, type: *text}}}}}}
        default: *error
  /api/v1/clients/{name}/test:
    parameters: [*name]
    post:
      summary: Sign in to a client; 502 if that fails
      tags: [Delivery]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {name: *text,
          version: *text}}}}}
        default: *error
  /api/v1/subscriptions:
    get:
      summary: List the subscriptions
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Subscription"}}}}}
        default: *error
    post:
      summary: Add a subscription
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
      responses:
        "201": {description: Created,
          content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
  /api/v1/subscriptions/{id}:
    parameters: [*id]
    get:
      summary: One subscription
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
    put:
      summary: Replace a subscription
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
    delete:
      summary: Remove it, with its items and runs
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "204": {description: Done}
        default: *error
  /api/v1/subscriptions/{id}/duplicate:
    parameters: [*id]
    post:
      summary: Copy it
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "201": {description: Created,
          content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
  /api/v1/subscriptions/{id}/enable:
    parameters: [*id]
    post:
      summary: Switch it on
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
  /api/v1/subscriptions/{id}/disable:
    parameters: [*id]
    post:
      summary: Switch it off
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
        default: *error
  /api/v1/subscriptions/{id}/poll:
    parameters: [*id]
    post:
      summary: Poll it in the background
      tags: [Subscriptions]
      security: [{bearer: ["api:queue"]}]
      responses:
        "202": {description: Accepted}
        default: *error
  /api/v1/subscriptions/{id}/runs:
    parameters: [*id]
    get:
      summary: Its polls, newest first
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      parameters: [{name: limit, in: query, schema: *integer}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Run"}}}}}
        default: *error
  /api/v1/subscriptions/{id}/items/page:
    parameters: [*id]
    get:
      summary: Its items, newest first
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      parameters: [{name: state, in: query, schema: *text}, {name: until, in: query, schema: *text}, {name: limit,
        in: query, schema: *integer}, {name: offset, in: query, schema: *integer}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {items: {type: array,
          items: {$ref: "#/components/schemas/Item"}}, total: *integer, run_total: *integer, counts: {type: object,
          properties: {pending: *integer, queued: *integer, dismissed: *integer, skipped: *integer}},
          newest_discovered_at: *date_or_null}}}}}
        default: *error
  /api/v1/subscriptions/items/{id}:
    parameters: [*id]
    put:
      summary: Decide on one item
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [state],
        properties: {state: {enum: [queued, dismissed]}}}}}}
      responses:
        "204": {description: Done}
        default: *error
  /api/v1/subscriptions/{id}/items/pending:
    parameters: [*id]
    put:
      summary: Decide on its pending items
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [state],
        properties: {state: {enum: [queued, dismissed]}, until: *date, item_ids: {type: array, items: *uuid}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {matched: *integer,
          updated: *integer, failed: *integer}}}}}
        default: *error
  /api/v1/subscriptions/{id}/items/requeue:
    parameters: [*id]
    post:
      summary: Queue decided items again
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [item_ids],
        properties: {item_ids: {type: array, items: *uuid}, allow_duplicate: *flag}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object,
          properties: {requeued: {type: array, items: *uuid}, refused: {type: array,
          items: {$ref: "#/components/schemas/Refusal"}}}}}}}
        default: *error
  /api/v1/subscriptions/{id}/history:
    parameters: [*id]
    delete:
      summary: Forget its decided items and its runs
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object,
          properties: {deleted_items: *integer, deleted_runs: *integer}}}}}
        default: *error
  /api/v1/subscriptions/review-summary:
    get:
      summary: How much waits in each indexer subscription
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object,
          properties: {pending_total: *integer, subscriptions: {type: array, items: {type: object,
          properties: {subscription_id: *uuid, pending: *integer, newest_discovered_at: *date_or_null}}}}}}}}
        default: *error
  /api/v1/subscriptions/{id}/caps:
    parameters: [*id]
    post:
      summary: What its indexer offers
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Caps"}}}}
        default: *error
  /api/v1/subscriptions/caps:
    post:
      summary: The same for an address
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [url], properties: {url: *text,
        api_key: *text, category_id: {}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Caps"}}}}
        default: *error
  /api/v1/subscriptions/export:
    get:
      summary: The subscriptions, without keys or scripts
      tags: [Subscriptions]
      security: [{bearer: ["api:admin"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Bundle"}}}}
        default: *error
  /api/v1/subscriptions/import:
    post:
      summary: Add those of such a bundle
      tags: [Subscriptions]
      security: [{bearer: ["api:admin"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Bundle"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {created: *integer,
          skipped: *integer, reasons: {type: array, items: {type: object, properties: {name: *text,
          reason: *text}}}}}}}}
        default: *error
  /api/v1/site-rules:
    get:
      summary: List the site rules
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {rules: {type: array,
          items: {type: object, properties: {id: *text, name: *text, group: *text_or_null, enabled: *flag,
          rule: *object}}}, groups: {type: array, items: {type: object, properties: {group: *text,
          rules: *integer}}}}}}}}
        default: *error
    post:
      summary: Add a site rule
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/SiteRuleEdit"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Saved"}}}}
        default: *error
  /api/v1/site-rules/test:
    post:
      summary: Run a draft on a page
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [rule], properties: {rule: *object,
        url: *text}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {files: {type: array,
          items: {type: object, properties: {mirrors: *texts}}}}}}}}
        default: *error
  /api/v1/site-rules/{id}:
    parameters: [*id]
    put:
      summary: Replace a site rule
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/SiteRuleEdit"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Saved"}}}}
        default: *error
    delete:
      summary: Remove a site rule
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {code: *text,
          deleted: *text}}}}}
        default: *error
  /api/v1/site-rules/{id}/enabled:
    parameters: [*id]
    put:
      summary: Switch a site rule
      tags: [Subscriptions]
      security: [{bearer: ["api:config"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [enabled],
        properties: {enabled: *flag}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Saved"}}}}
        default: *error
  /api/v1/indexers:
    get:
      summary: List the indexers that were added here
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: array,
          items: {$ref: "#/components/schemas/Indexer"}}}}}
        default: *error
    post:
      summary: Add an indexer
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Indexer"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Indexer"}}}}
        default: *error
  /api/v1/indexers/{id}:
    parameters: [*id]
    get:
      summary: One indexer
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Indexer"}}}}
        default: *error
    put:
      summary: Replace an indexer; a key that is left out stays
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Indexer"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Indexer"}}}}
        default: *error
    delete:
      summary: Remove an indexer
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      responses:
        "204": {description: Done}
        default: *error
  /api/v1/indexers/{id}/caps:
    parameters: [*id]
    post:
      summary: What it offers
      tags: [Indexers]
      security: [{bearer: ["api:secrets"]}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Caps"}}}}
        default: *error
  /api/v1/indexers/search:
    post:
      summary: Search them
      tags: [Indexers]
      security: [{bearer: ["api:intake"]}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Search"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {hits: {type: array,
          items: {$ref: "#/components/schemas/Hit"}}, indexers: {type: array, items: {type: object,
          properties: {indexer_id: *uuid, indexer_name: *text, returned: *integer, total: *integer, more: *flag,
          error: {$ref: "#/components/schemas/Refusal"}}}}}}}}}
        default: *error
  /api/v1/indexers/grab:
    post:
      summary: Download hits
      tags: [Indexers]
      security: [{bearer: ["api:intake"]}]
      requestBody: {content: {application/json: {schema: {type: object, required: [items],
        properties: {items: {type: array, items: {type: object, required: [indexer_id, download, title],
        properties: {indexer_id: *uuid, download: *text, title: *text, magnet: *text}}}, category_id: {}}}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: object, properties: {imports: {type: array,
          items: {$ref: "#/components/schemas/Grabbed"}}, torrents: {type: array,
          items: {$ref: "#/components/schemas/Grabbed"}}, failed: {type: array, items: {type: object,
          properties: {title: *text, error: {$ref: "#/components/schemas/Refusal"}}}}}}}}}
        default: *error

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    header: {type: apiKey, in: header, name: X-Api-Key}
    query: {type: apiKey, in: query, name: apikey}
  responses:
    Error:
      description: >-
        400 or 422 for bad input, 401 or 403 for the key, 404, 409 for a conflict, 500 for the database and 502 for a peer.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error: *text
        code: *text
        params: *object
    Feed:
      type: object
      properties:
        id: *integer
        refresh_secs: *integer
        articles: *integer
        unread: *integer
        uid: *text
        path: *text
        name: *text
        url: *text
        url_masked: *text
        title: *text
        last_error: *text
        via: *text
        last_refresh: *seconds
        next_refresh: *seconds
        loading: *flag
        engine: {enum: [race, hoard]}
        blocked: *text_or_null
    FeedEdit:
      type: object
      properties:
        url: *text
        path: *text
        refresh_secs: *integer
    Article:
      type: object
      properties:
        id: {type: string, description: "With feed and feed_id, only in /api/rss/articles"}
        feed: *text
        feed_id: *integer
        guid: *text
        title: *text
        torrent_url: *text
        link: *text
        description: *text
        author: *text
        category: *text
        date: *seconds
        size: *integer
        read: *flag
        taken: {anyOf: [{type: object, properties: {rule: *text, info_hash: *text, outcome: *text, at: *seconds}},
          {type: "null"}]}
    Rule:
      type: object
      properties:
        name: *text
        mustContain: *text
        mustNotContain: *text
        episodeFilter: *text
        lastMatch: *text
        assignedCategory: *text
        savePath: *text
        archivePassword: *text
        upgradeUntil: *text
        enabled: *flag
        useRegex: *flag
        smartFilter: *flag
        allFeeds: *flag
        animeNumbering: *flag
        priority: *integer
        ignoreDays: *integer
        animeSeason: *integer
        animeOffset: *integer
        qualityWaitMinutes: *integer
        affectedFeeds: *texts
        previouslyMatchedEpisodes: *texts
        qualities: *texts
        addPaused: *flag_or_null
        torrentContentLayout: *text_or_null
        addPriority: {enum: [low, normal, high]}
        torrentParams: {type: object, properties: {category: *text, save_path: *text, tags: *texts,
          stopped: *flag_or_null, skip_checking: *flag}}
        minSize: {}
        maxSize: {}
        minSeeders: *integer
        freeleechOnly: *flag
        descriptionContains: *text
        descriptionExcludes: *text
        resolutions: *texts
        sources: *texts
        groups: *texts
        excludedGroups: *texts
    Matching:
      type: object
      properties:
        count: *integer
        would_add: *integer
        feeds: {type: array, items: {type: object, properties: {id: *integer, path: *text, name: *text,
          articles: {type: array, items: {$ref: "#/components/schemas/Article"}}}}}
    Category:
      type: object
      properties:
        id: *integer
        relabelled: *integer
        name: *text
        save_path: *text
        mode: {enum: [race, hoard]}
        followed: {type: object, properties: {rss_rules: *integer}}
    Event:
      type: object
      properties:
        at: *seconds
        workflow_name: *text
        info_hash: *text
        torrent_name: *text
        action: *text
        detail: *text
        outcome: {enum: [applied, skipped, failed, held]}
    Grab:
      type: object
      properties:
        id: *integer
        size: *integer
        attempts: *integer
        title: *text
        rule: *text
        category: *text
        url_masked: *text
        info_hash: *text
        reason: *text
        feed_id: *integer_or_null
        state: {enum: [queued, pending, delivered, already, refused, dismissed]}
        created_at: *seconds
        next_attempt: *seconds
        progress: {type: object, properties: {done: *integer, total: *integer}}
    Grabs:
      type: object
      properties:
        total: *integer
        items: {type: array, items: {$ref: "#/components/schemas/Grab"}}
    GrabFilter:
      type: object
      properties:
        ids: {type: array, items: *integer}
        rule: *text
        until: *integer
    Status:
      type: object
      properties:
        version: *text
        rss_enabled: *flag
        uptime_secs: *integer
        feeds: *integer
        rules: *integer
        subscriptions: *integer
        delivered: *integer
        outbox: *integer
        review: *integer
        failing: {type: array, items: {type: object, properties: {kind: {enum: [feed, subscription, indexer, outbox,
          database]}, name: *text, error: *text}}}
        due_next: {type: array, items: {type: object, properties: {kind: *text, name: *text, at: *seconds}}}
        budgets: {type: array, items: {type: object, properties: {indexer: *text, hits_left: *integer_or_null,
          grabs_left: *integer_or_null, paused_until: *seconds}}}
    ImportedFeed:
      type: object
      required: [url]
      properties:
        url: *text
        path: *text
        refreshInterval: *integer
        hasDroppedOlder: *flag
        articles: {type: array, items: {type: object, required: [id], properties: {id: *text, title: *text,
          torrentURL: *text, link: *text, date: *text, isRead: *flag}}}
    Rejection:
      type: object
      properties:
        rule: *text
        field: *text
        wanted: *text
        got: *text
        summary: *text
    Finding:
      type: object
      properties:
        title: *text
        stage: *text
        summary: *text
        source: *text_or_null
        rule: *text_or_null
        duplicate_of: *text_or_null
        date: *seconds
        grab_id: *integer_or_null
        rejections: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
        delivery: {anyOf: [{type: object, properties: {client: *text, path: *text, at: *seconds}}, {type: "null"}]}
    Prospect:
      type: object
      properties:
        title: *text
        rule: *text
        save_path: *text
        feed_id: *integer
        date: *seconds
        rejection: {anyOf: [{$ref: "#/components/schemas/Rejection"}, {type: "null"}]}
        other_rule: *text_or_null
        stage: {enum: [review, waiting, queued]}
        waits_until: *integer_or_null
    Subscription:
      type: object
      required: [name, kind]
      properties:
        id: *uuid
        indexer_id: *uuid
        name: *text
        url: *text
        api_key: *text
        etag: *text
        last_modified: *text
        kind: {enum: [feed, indexer, site_rule, git_release, script, media]}
        enabled: *flag
        every_release: *flag
        autoplay: *flag
        primed: *flag
        has_secret: *flag
        mode: {enum: [review, auto_queue]}
        category_id: {}
        priority: {enum: [low, normal, high]}
        interval_seconds: *integer
        consecutive_failures: *integer
        filters: {$ref: "#/components/schemas/Filters"}
        backlog: {type: object, required: [mode], properties: {mode: {enum: [from_now, review_all, since]},
          since: *date}}
        category_map: {type: array, items: {type: object, required: [source_category],
          properties: {source_category: *text, category_id: {}}}}
        source_categories: *texts
        script_arguments: *texts
        view: {enum: [list, cards]}
        card_ratio: *text
        schedule: *text_or_null
        last_error: *text_or_null
        indexer_search: {type: object, properties: {query: *text_or_null, max_age_days: *integer_or_null,
          pretime: *integer_or_null, hide_passworded: *flag}}
        git_release: {type: object, properties: {forge: *text_or_null, asset_patterns: *texts, platforms: *texts,
          architectures: *texts, prereleases: *flag, source_archives: *flag}}
        last_run_at: *date_or_null
        next_run_at: *date_or_null
        created_at: *date
        updated_at: *date
    Filters:
      type: object
      properties:
        title_contains: *texts
        title_excludes: *texts
        languages: *texts
        min_duration_seconds: *integer_or_null
        max_duration_seconds: *integer_or_null
        min_height: *integer_or_null
        published_after: *date_or_null
        min_size: {}
        max_size: {}
        min_seeders: *integer
        freeleech_only: *flag
        description_contains: *text
        description_excludes: *text
        resolutions: *texts
        sources: *texts
        groups: *texts
        excluded_groups: *texts
    Item:
      type: object
      properties:
        id: *uuid
        subscription_id: *uuid
        item_key: *text
        title: *text
        url: *text
        source_category: *text
        password: *text
        published_at: *date_or_null
        discovered_at: *date
        duration_seconds: *integer_or_null
        season: *integer_or_null
        episode: *integer_or_null
        size: *integer
        state: {enum: [pending, queued, dismissed, skipped]}
        reason: *text_or_null
        note: *text_or_null
        media_type: *text_or_null
        attributes: *object
    Run:
      type: object
      properties:
        id: *uuid
        subscription_id: *uuid
        started_at: *date
        finished_at: *date
        found: *integer
        accepted: *integer
        skipped: *integer
        error: *text_or_null
        warning: *text_or_null
    Bundle:
      type: object
      required: [format, version, subscriptions]
      properties:
        format: *text
        app_version: *text
        version: *integer
        exported_at: *date
        subscriptions: {type: array, items: *object}
    Indexer:
      type: object
      required: [name, url]
      properties:
        id: *uuid
        name: *text
        url: *text
        api_key: *text
        has_secret: *flag
        enabled: *flag
        categories: *texts
        list_style: {enum: [compact, detailed]}
        created_at: *date
        updated_at: *date
    Caps:
      type: object
      properties:
        server: *text
        limit_max: *integer
        searching: *texts
        categories: {type: array, items: {type: object, properties: {id: *text, name: *text, parent_id: *text}}}
    Search:
      type: object
      properties:
        indexer_ids: {type: array, items: *uuid}
        query: *text
        imdb_id: *text
        search_type: {enum: [search, tv, movie]}
        categories: *texts
        hide_passworded: *flag
        limit: *integer
        offset: *integer
        max_age_days: *integer
        pretime: *integer
        season: *integer
        episode: *integer
        tvdb_id: *integer
        tvmaze_id: *integer
        tmdb_id: *integer
    Hit:
      type: object
      properties:
        indexer_id: *uuid
        indexer_name: *text
        title: *text
        download: *text
        guid: *text
        category: *text
        magnet: *text
        cover_url: *text
        passworded: *flag
        kind: {enum: [nzb, torrent]}
        size_bytes: *integer
        grabs: *integer
        seeders: *integer
        leechers: *integer
        published_at: *date
        metadata: *object
    Refusal:
      type: object
      properties:
        code: *text
        message: *text
        item_id: *uuid
        params: *object
    Grabbed:
      type: object
      properties:
        title: *text
        client: *text
        info_hash: *text_or_null
        already: *flag
    SiteRuleEdit:
      type: object
      required: [rule]
      properties:
        rule: *object
        enabled: *flag
    Saved:
      type: object
      properties:
        code: *text
        message: *text
        id: *text
    Key:
      type: object
      required: [name, scopes]
      properties:
        id: *uuid
        name: *text
        token: *text
        scopes: *texts
        created_at: *date
