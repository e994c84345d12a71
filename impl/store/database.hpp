#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace weir::store {

using Id = std::int64_t;

// Marks bytes that are not text. They are read back as a std::string.
struct Blob {
  std::string_view bytes;
};

// The rows of one statement.
class Rows {
 public:
  Rows(const Rows&) = delete;
  ~Rows();

  bool next();
  // Copies the current row's next columns. A std::string_view is valid until next().
  template <class... Values>
  void read(Values&... values) {
    (get(values), ...);
  }

 private:
  friend class Sql;
  template <class... Values>
  Rows(sqlite3_stmt* statement, bool copies, const Values&... values) : statement_(statement), copies_(copies) {
    (bind(values), ...);
  }

  void bind(std::nullopt_t);
  void bind(std::int64_t value);
  void bind(std::string_view value);
  void bind(Blob value);
  template <class T>
    requires std::is_enum_v<T>
  void bind(T value) {
    bind(static_cast<std::int64_t>(value));
  }
  template <class Rep, class Period>
  void bind(std::chrono::duration<Rep, Period> value) {
    bind(value.count());
  }
  template <class Duration>
  void bind(std::chrono::sys_time<Duration> value) {
    bind(value.time_since_epoch());
  }
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }

  bool skip_null();
  std::int64_t integer();
  void get(std::string_view& value);
  void get(std::string& value);
  template <class T>
  void get(T& value) {  // a number, an enum or a duration
    value = static_cast<T>(integer());
  }
  template <class Duration>
  void get(std::chrono::sys_time<Duration>& value) {
    value = std::chrono::sys_time<Duration>(Duration(integer()));
  }
  template <class T>
  void get(std::optional<T>& value) {
    skip_null() ? value.reset() : get(value.emplace());
  }

  sqlite3_stmt* statement_;
  bool copies_;  // whether the rows may outlive the bound values
  int parameter_ = 0;
  int column_ = 0;
};

// A connection inside a transaction. Statements are string literals, prepared once. A storage fault unwinds to
// Database::read or Database::write, which return it as an error, so the code between them does not check for one.
class Sql {
 public:
  Sql(const std::filesystem::path& file, bool writable);
  Sql(const Sql&) = delete;
  ~Sql();

  template <class... Values>
  Rows query(const char* statement, const Values&... values) {
    return Rows(prepare(statement), true, values...);
  }
  // Returns the number of rows changed.
  template <class... Values>
  std::int64_t run(const char* statement, const Values&... values) {
    Rows(prepare(statement), false, values...).next();
    return changes();
  }
  // The first column of the first row.
  template <class T, class... Values>
  std::optional<T> first(const char* statement, const Values&... values) {
    Rows rows = query(statement, values...);
    std::optional<T> value;
    if (rows.next()) rows.read(value);
    return value;
  }
  // The first column of every row.
  template <class T, class... Values>
  std::vector<T> column(const char* statement, const Values&... values) {
    std::vector<T> all;
    for (Rows rows = query(statement, values...); rows.next();) rows.read(all.emplace_back());
    return all;
  }
  // Every row, through the `read_row(Rows&, Row&)` that stands beside the type.
  template <class Row, class... Values>
  std::vector<Row> all(const char* statement, const Values&... values) {
    std::vector<Row> found;
    for (Rows rows = query(statement, values...); rows.next();) read_row(rows, found.emplace_back());
    return found;
  }
  template <class Row, class... Values>
  std::optional<Row> one(const char* statement, const Values&... values) {
    std::optional<Row> found;
    if (Rows rows = query(statement, values...); rows.next()) read_row(rows, found.emplace());
    return found;
  }
  Id last_id() const;
  void run_script(const std::string& statements);
  bool in_transaction() const;
  // Closing would otherwise move the log into the file.
  void skip_last_checkpoint();

 private:
  sqlite3_stmt* prepare(const char* statement);
  std::int64_t changes() const;

  sqlite3* connection_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

// The SQLite file. Thread-safe. A job returns a plain value, nothing, or a Result, and must not start another job.
class Database {
  template <class T>
  struct Outcome {
    using Type = Result<T>;
  };
  template <class T>
  struct Outcome<Result<T>> : Outcome<T> {};
  template <class Job>
  using ResultOf = typename Outcome<std::invoke_result_t<Job, Sql&>>::Type;

 public:
  // Creates the file or brings its schema up to date.
  static Result<std::unique_ptr<Database>> open(const std::filesystem::path& file);
  ~Database();

  // Sees one consistent state, and neither waits for a write nor delays one.
  template <class Job>
  ResultOf<Job> read(Job job) {
    return run(&Database::read_job, job);
  }
  // All or nothing, one at a time, and on disk when it returns. A job that returns an error is rolled back.
  template <class Job>
  ResultOf<Job> write(Job job) {
    return run(&Database::write_job, job);
  }
  // Why writes fail at present, if they do.
  Result<> check_writable();

 private:
  using PlainJob = std::function<Result<>(Sql&)>;
  struct State;

  explicit Database(const std::filesystem::path& file);
  Result<> read_job(const PlainJob& job);
  Result<> write_job(const PlainJob& job);

  template <class Job>
  ResultOf<Job> run(Result<> (Database::*runner)(const PlainJob&), Job& job) {
    std::optional<ResultOf<Job>> result;
    TRY((this->*runner)([&](Sql& sql) -> Result<> {
      if constexpr (std::is_void_v<decltype(job(sql))>) {
        job(sql);
        result.emplace();
      } else {
        result.emplace(job(sql));
      }
      if (!*result) return fail(result->error());
      return {};
    }));
    return *std::move(result);
  }

  std::unique_ptr<State> state_;
};

}  // namespace weir::store
