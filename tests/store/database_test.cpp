#include "store/database.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "store/sources.hpp"
#include "support/files.hpp"

namespace weir::store {

TEST(Database, AFailingJobIsUndoneWithoutThoseThatShareItsCommit) {
  const test::TempDir folder;
  const auto db = Database::open(folder.path() / "db").value();
  {
    std::vector<std::jthread> writers;
    writers.reserve(40);
    for (int i = 0; i < 40; ++i) {
      writers.emplace_back([&, i] {
        const auto written = db->write([&](Sql& sql) -> Result<> {
          add_folder(sql, i % 2 == 0 ? fmt::format("kept {}", i) : "undone");
          if (i % 2 == 0) return {};
          return fail(Errc::conflict, "no");
        });
        EXPECT_EQ(written.has_value(), i % 2 == 0);
      });
    }
  }
  EXPECT_THAT(db->read(all_folders).value(),
              testing::AllOf(testing::SizeIs(20), testing::Each(testing::StartsWith("kept"))));
}

TEST(Database, RefusesAFileThatIsNotOne) {
  const test::TempDir folder;
  const auto opened = Database::open(folder.write("db", std::string(4096, 'x')));
  EXPECT_THAT(opened.error().message, testing::HasSubstr("not a database"));
}

}  // namespace weir::store
