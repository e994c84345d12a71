#include "store/items.hpp"

namespace weir::store {

void read_row(Rows& rows, Item& item) {
  feed::Item& e = item.entry;
  bool is_dated = false;
  rows.read(item.id, item.source_id, item.read, item.trimmed, item.in_first_fetch, item.date, is_dated, e.has_guid,
            e.size, e.title, e.guid, e.download_url, e.link, e.info_hash, e.author, e.category, e.description,
            item.seen_at, e.seeders, e.freeleech);
  e.published = is_dated ? std::optional(item.date) : std::nullopt;
}

void save_item(Sql& sql, const Item& item) {
  const feed::Item& e = item.entry;
  // With any other way of handling a conflict, SQLite saves each page before each row, in case the statement is undone.
  sql.run("INSERT OR ROLLBACK INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", item.id,
          item.source_id, item.read, item.trimmed, item.in_first_fetch, item.date, e.published.has_value(), e.has_guid,
          e.size, e.title, e.guid, e.download_url, e.link, e.info_hash, e.author, e.category, e.description,
          item.seen_at, e.seeders, e.freeleech);
}

void read_row(Rows& rows, Headline& headline) { rows.read(headline.id, headline.date, headline.title); }

void read_row(Rows& rows, KnownItem& item) {
  rows.read(item.id, item.date, item.title, item.read, item.trimmed, item.guid, item.download_url, item.seeders,
            item.freeleech);
}

void visit_items_of(Sql& sql, Id source, const std::function<void(const Item&)>& visit) {
  Item item;
  for (Rows rows =
           sql.query("SELECT * FROM items WHERE source_id = ? AND trimmed = 0 ORDER BY date DESC, id DESC", source);
       rows.next();) {
    read_row(rows, item);
    visit(item);
  }
}

std::vector<Item> items_of(Sql& sql, Id source) {
  std::vector<Item> items;
  visit_items_of(sql, source, [&](const Item& item) { items.push_back(item); });
  return items;
}

std::vector<KnownItem> known_items_of(Sql& sql, Id source) {
  return sql.all<KnownItem>(
      "SELECT id, date, title, read, trimmed, guid, download_url, seeders, freeleech FROM items WHERE source_id = ?",
      source);
}

std::vector<Headline> headlines_of(Sql& sql, Id source) {
  return sql.all<Headline>(
      "SELECT id, date, title FROM items WHERE source_id = ? AND trimmed = 0 ORDER BY date DESC, id DESC", source);
}

std::vector<Headline> unread_headlines_of(Sql& sql, Id source, bool trimmed) {
  return sql.all<Headline>("SELECT id, date, title FROM items WHERE source_id = ? AND trimmed = ? AND NOT read", source,
                           trimmed);
}

ItemCounts count_items(Sql& sql, Id source) {
  ItemCounts counts;
  Rows rows = sql.query("SELECT count(*), total(NOT read) FROM items WHERE source_id = ? AND trimmed = 0", source);
  if (rows.next()) rows.read(counts.all, counts.unread);
  return counts;
}

std::optional<Item> find_item(Sql& sql, Id id) { return sql.one<Item>("SELECT * FROM items WHERE id = ?", id); }

std::optional<Item> item_with_guid(Sql& sql, Id source, const std::string& guid) {
  return sql.one<Item>("SELECT * FROM items WHERE source_id = ? AND trimmed = 0 AND guid = ?", source, guid);
}

Id last_item_id(Sql& sql) { return sql.first<Id>("SELECT value FROM facts WHERE name = 'last_item'").value_or(0); }

Id reserve_item_ids(Sql& sql, std::int64_t count) {
  const Id first = last_item_id(sql) + 1;
  sql.run("UPDATE facts SET value = value + ? WHERE name = 'last_item'", count);
  return first;
}

void set_trimmed(Sql& sql, Id item, bool trimmed) {
  sql.run("UPDATE items SET trimmed = ? WHERE id = ?", trimmed, item);
}

void remove_item(Sql& sql, Id item) { sql.run("DELETE FROM items WHERE id = ?", item); }

std::int64_t mark_item_read(Sql& sql, Id item) {
  return sql.run("UPDATE items SET read = 1 WHERE id = ? AND NOT read", item);
}

std::int64_t mark_source_read(Sql& sql, Id source) {
  const auto unread = count_items(sql, source).unread;
  sql.run("UPDATE items SET read = 1 WHERE source_id = ? AND NOT read", source);
  return unread;
}

}  // namespace weir::store
