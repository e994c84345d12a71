#include "store/backup.hpp"

#include <algorithm>

#include "store/schema.hpp"

namespace weir::store {
namespace {

// The job throws what goes wrong.
template <class Job>
Result<std::invoke_result_t<Job>> on_file(const Path& file, Job job) {
  try {
    return job();
  } catch (const std::exception& fault) {
    return fail(Errc::storage, "{}: {}", file.string(), fault.what());
  }
}

PackedFiles take_packed_files(Sql& sql) {
  if (!sql.first<int>("SELECT 1 FROM sqlite_schema WHERE name = 'backup_files'")) {
    throw std::runtime_error("it is not a backup of Weir");
  }
  if (const auto verdict = sql.first<std::string>("PRAGMA integrity_check"); verdict != "ok") {
    throw std::runtime_error("it is damaged: " + verdict.value_or(""));
  }
  PackedFiles files;
  for (Rows rows = sql.query("SELECT name, mode, bytes FROM backup_files"); rows.next();) {
    PackedFile& file = files.emplace_back();
    rows.read(file.name, file.mode, file.bytes);
    const Path name = file.name;
    if (name.is_absolute() || std::count(name.begin(), name.end(), "..") > 0) {
      throw std::runtime_error("it names a file outside its folder");
    }
  }
  sql.run_script("PRAGMA secure_delete = ON; DROP TABLE backup_files");
  return files;
}

}  // namespace

Result<> write_backup(const Path& database, const PackedFiles& files, const Path& backup) {
  TRY(on_file(database, [&] {
    Sql source(database, true);
    copy_database(source, backup);
    Sql copy(backup, true);
    // Nobody relies on the copy until its caller has written it out.
    copy.run_script("PRAGMA synchronous = OFF; BEGIN");
    const bool had_cache = copy.run("DELETE FROM gateway_cache") > 0;
    copy.run_script("CREATE TABLE backup_files (name TEXT PRIMARY KEY, mode INTEGER NOT NULL, bytes BLOB NOT NULL)");
    for (const auto& file : files) {
      copy.run("REPLACE INTO backup_files VALUES (?, ?, ?)", file.name, file.mode, Blob{file.bytes});
    }
    copy.run_script(had_cache ? "COMMIT; VACUUM" : "COMMIT");
    return true;
  }));
  return {};
}

Result<PackedFiles> unpack_backup(const Path& backup, const Path& database) {
  return on_file(backup, [&] {
    std::filesystem::copy_file(backup, database);
    std::filesystem::permissions(database, std::filesystem::perms(0600));
    Sql sql(database, true);
    PackedFiles files = take_packed_files(sql);
    migrate(sql, {});
    return files;
  });
}

Result<std::int64_t> carry_ledger(const Path& later, const Path& database) {
  return on_file(later, [&] {
    {
      Sql own(later, true);
      migrate(own, {});
    }
    Sql sql(database, true);
    sql.run("ATTACH ? AS later", later.string());
    // States from 2 on are settled. Both files have numbered their newer grabs from the same point, so these get new
    // ids.
    sql.run_script(R"sql(
      BEGIN;
      CREATE TEMP TABLE claims AS
        SELECT claim.key, claim.grab_id FROM later.ledger claim JOIN later.grabs ON id = claim.grab_id WHERE state >= 2 AND NOT EXISTS (
          SELECT 1 FROM main.ledger own JOIN main.grabs ON id = own.grab_id WHERE own.key = claim.key AND state >= 2);
      CREATE TEMP TABLE overtaken AS SELECT grab_id FROM main.ledger WHERE key IN (SELECT key FROM claims);
      UPDATE main.grabs SET state = 3, reason = 'dealt with after the backup was made', link = '', password = '', client = '' WHERE id IN overtaken;
      DELETE FROM main.payloads WHERE grab_id IN overtaken;
      DELETE FROM main.recipes WHERE grab_id IN overtaken;
      CREATE TEMP TABLE shift AS SELECT coalesce(max(seq), 0) AS by_ids FROM main.sqlite_sequence WHERE name = 'grabs';
      CREATE TEMP TABLE carried AS SELECT * FROM later.grabs WHERE id IN (SELECT grab_id FROM claims);
      UPDATE carried SET id = id + (SELECT by_ids FROM shift), source_id = NULL, item_id = NULL, rule_id = NULL;
      INSERT INTO main.grabs SELECT * FROM carried;
      REPLACE INTO main.ledger SELECT key, grab_id + by_ids FROM claims, shift;
      INSERT OR IGNORE INTO main.scopes SELECT * FROM later.scopes;
      INSERT OR IGNORE INTO main.episodes SELECT episodes.* FROM later.episodes
        JOIN later.rules theirs ON theirs.id = rule_id JOIN main.rules ours ON ours.id = rule_id AND ours.name = theirs.name;
      COMMIT)sql");
    return sql.first<std::int64_t>("SELECT count(*) FROM carried").value_or(0);
  });
}

}  // namespace weir::store
