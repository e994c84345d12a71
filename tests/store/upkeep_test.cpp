#include <gmock/gmock.h>

#include "store/items.hpp"
#include "store/ledger.hpp"
#include "store/schema.hpp"
#include "support/files.hpp"

namespace weir::store {
namespace {

constexpr std::array two_formats{"CREATE TABLE t (a); INSERT INTO t VALUES (7)", "ALTER TABLE t RENAME a TO b"};

}  // namespace

TEST(Migration, CopiesTheDatabaseFirst) {
  const test::TempDir folder;
  const auto copy = folder.path() / "copy";
  Sql sql(folder.write("db", ""), true);
  migrate(sql, copy, std::span(two_formats).first(1));
  EXPECT_FALSE(exists(copy));
  migrate(sql, copy, two_formats);
  EXPECT_EQ(sql.first<int>("SELECT b FROM t"), 7);
  EXPECT_EQ(status(copy).permissions(), std::filesystem::perms(0600));
  Sql before(copy, false);
  EXPECT_EQ(before.first<int>("SELECT a FROM t"), 7);
  EXPECT_EQ(before.first<int>("PRAGMA user_version"), 1);
}

TEST(Migration, ThatFailsLeavesTheOldFormat) {
  const test::TempDir folder;
  {
    Sql sql(folder.write("db", ""), true);
    migrate(sql, {}, std::span(two_formats).first(1));
    EXPECT_ANY_THROW(migrate(sql, {}, std::array{two_formats[0], two_formats[1], "nonsense"}));
  }
  EXPECT_EQ(Sql(folder.path() / "db", false).first<int>("SELECT a FROM t"), 7);
}

TEST(Migration, LeavesANewerFormatUntouchedEvenAfterACrash) {
  const test::TempDir folder;
  {
    Sql newer(folder.write("db", ""), true);
    migrate(newer, {});
    newer.run_script("PRAGMA user_version = 999");
    newer.skip_last_checkpoint();
  }
  const auto bytes = [&] {
    return test::contents_of(folder.path() / "db") + '|' + test::contents_of(folder.path() / "db-wal");
  };
  const std::string before = bytes();
  EXPECT_THAT(Database::open(folder.path() / "db").error().message, testing::HasSubstr("newer Weir"));
  EXPECT_TRUE(bytes() == before);
}

TEST(Retention, LeavesOnlyTheKeysOfOldDownloads) {
  const test::TempDir folder;
  Sql sql(folder.write("db", ""), true);
  migrate(sql, {});
  const Time cutoff(1000h);
  const auto take = [&](const std::string& title, GrabState state, Time at, std::optional<Id> item = {}) {
    Grab grab{.state = state, .item_id = item, .title = title, .changed_at = at};
    save_grab(sql, grab);
    ledger::claim(sql, ledger::keys_of_info_hash(title), grab.id);
  };
  const auto holder = [&](const std::string& title) {
    return ledger::holders(sql, ledger::keys_of_info_hash(title)).at(0);
  };
  save_item(sql, {.id = 1});
  take("listed", GrabState::delivered, cutoff - 1s, 1);
  take("waiting", GrabState::review, cutoff - 1s);
  take("recent", GrabState::delivered, cutoff);
  take("refused", GrabState::refused, cutoff - 1s);
  for (int round = 0; round < 3; ++round) {
    sql.run_script("BEGIN");
    for (int old = 0; old < 1000; ++old) take(fmt::format("{} {}", round, old), GrabState::delivered, cutoff - 1s);
    ledger::forget_details(sql, cutoff);
    sql.run_script("COMMIT");
  }
  for (const char* kept : {"listed", "waiting", "recent"}) EXPECT_EQ(holder(kept).title, kept);
  EXPECT_EQ(holder("0 7").state, GrabState::already);
  EXPECT_EQ(holder("refused").state, GrabState::refused);
  EXPECT_EQ(sql.first<int>("SELECT count(*) FROM grabs"), 5);
  EXPECT_EQ(sql.first<int>("SELECT count(*) FROM ledger"), 3004);
  const auto bytes = sql.first<int>("SELECT sum(pgsize) FROM dbstat WHERE name = 'ledger'").value();
  EXPECT_LT(bytes / 3004, 48);
}

}  // namespace weir::store
