#include "store/database.hpp"

#include <fcntl.h>
#include <sqlite3.h>

#include <atomic>
#include <future>
#include <mutex>

#include "runtime/files.hpp"
#include "runtime/log.hpp"
#include "store/schema.hpp"

namespace weir::store {
namespace {

void check(int status, sqlite3* connection) {
  if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(connection));
}

void check(int status, sqlite3_stmt* statement) {
  if (status != SQLITE_OK) check(status, sqlite3_db_handle(statement));
}

template <class Work>
Result<> catching_faults(Work work) {
  try {
    work();
    return {};
  } catch (const std::exception& fault) {
    return fail(Errc::storage, "the database failed: {}", fault.what());
  }
}

void abandon_transaction(Sql& sql) {
  if (sql.in_transaction()) std::ignore = catching_faults([&] { sql.run("ROLLBACK"); });
}

}  // namespace

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  column_ = 0;
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(status, statement_);
  return status == SQLITE_ROW;
}

void Rows::bind(std::nullopt_t) { check(sqlite3_bind_null(statement_, ++parameter_), statement_); }
void Rows::bind(std::int64_t value) { check(sqlite3_bind_int64(statement_, ++parameter_, value), statement_); }

void Rows::bind(std::string_view value) {
  const char* text = value.empty() ? "" : value.data();  // a null pointer would bind NULL
  check(sqlite3_bind_text64(statement_, ++parameter_, text, value.size(), copies_ ? SQLITE_TRANSIENT : SQLITE_STATIC,
                            SQLITE_UTF8),
        statement_);
}

void Rows::bind(Blob value) {
  const char* bytes = value.bytes.empty() ? "" : value.bytes.data();
  check(sqlite3_bind_blob64(statement_, ++parameter_, bytes, value.bytes.size(),
                            copies_ ? SQLITE_TRANSIENT : SQLITE_STATIC),
        statement_);
}

bool Rows::skip_null() {
  const bool is_null = sqlite3_column_type(statement_, column_) == SQLITE_NULL;
  if (is_null) ++column_;
  return is_null;
}

std::int64_t Rows::integer() { return sqlite3_column_int64(statement_, column_++); }

void Rows::get(std::string_view& value) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  value = {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column_++))};
}

void Rows::get(std::string& value) {
  std::string_view view;
  get(view);
  value = view;
}

Sql::Sql(const std::filesystem::path& file, bool writable) {
  // Counting its memory would put a lock around each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  if (const int status = sqlite3_open_v2(file.c_str(), &connection_, flags, nullptr); status != SQLITE_OK) {
    sqlite3_close(connection_);
    throw std::runtime_error(sqlite3_errstr(status));
  }
  sqlite3_busy_timeout(connection_, 5000);
  sqlite3_exec(connection_, writable ? "PRAGMA cache_size = -2048" : "PRAGMA query_only = ON; PRAGMA cache_size = -256",
               nullptr, nullptr, nullptr);
}

Sql::~Sql() {
  for (const auto& [text, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

sqlite3_stmt* Sql::prepare(const char* statement) {
  sqlite3_stmt*& prepared = statements_[statement];
  if (prepared == nullptr) {
    check(sqlite3_prepare_v3(connection_, statement, -1, SQLITE_PREPARE_PERSISTENT, &prepared, nullptr), connection_);
  }
  return prepared;
}

std::int64_t Sql::changes() const { return sqlite3_changes64(connection_); }
std::int64_t Sql::last_id() const { return sqlite3_last_insert_rowid(connection_); }
bool Sql::in_transaction() const { return sqlite3_get_autocommit(connection_) == 0; }

void Sql::skip_last_checkpoint() { sqlite3_db_config(connection_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr); }

void Sql::run_script(const std::string& statements) {
  check(sqlite3_exec(connection_, statements.c_str(), nullptr, nullptr, nullptr), connection_);
}

// Jobs that queue up behind one another share a transaction, and so one wait for the disk.
struct Database::State {
  explicit State(const std::filesystem::path& path) : file(path), writer(path, true) {}

  struct Batch {
    std::promise<Result<>> commit;
    std::shared_future<Result<>> committed = commit.get_future();
    int jobs = 0;
  };

  std::filesystem::path file;
  std::mutex write_mutex;
  Sql writer;
  std::unique_ptr<Batch> batch;
  std::atomic<int> waiting_writers = 0;
  std::atomic<bool> failing = false;

  std::mutex read_mutex;
  std::vector<std::unique_ptr<Sql>> idle_readers;
};

Database::Database(const std::filesystem::path& file) : state_(std::make_unique<State>(file)) {}
Database::~Database() = default;

Result<std::unique_ptr<Database>> Database::open(const std::filesystem::path& file) {
  // It holds passkeys. SQLite gives its side files the mode of this one.
  if (Fd(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)).get() < 0) return fail_with_errno("open", file);
  std::unique_ptr<Database> database;
  const auto opened = catching_faults([&] {
    database.reset(new Database(file));
    migrate(database->state_->writer, file.string() + ".before-upgrade");
  });
  if (!opened) return fail(Errc::storage, "{}: {}", file.string(), opened.error().message);
  return database;
}

Result<> Database::read_job(const PlainJob& job) {
  constexpr std::size_t most_idle_readers = 8;
  std::unique_ptr<Sql> reader;
  if (const std::lock_guard lock(state_->read_mutex); !state_->idle_readers.empty()) {
    reader = std::move(state_->idle_readers.back());
    state_->idle_readers.pop_back();
  }
  Result<> result;
  TRY(catching_faults([&] {
    if (!reader) reader = std::make_unique<Sql>(state_->file, false);
    reader->run("BEGIN");
    result = job(*reader);
    reader->run("COMMIT");
  }));
  const std::lock_guard lock(state_->read_mutex);
  if (state_->idle_readers.size() < most_idle_readers) state_->idle_readers.push_back(std::move(reader));
  return result;
}

Result<> Database::write_job(const PlainJob& job) {
  constexpr int most_jobs_in_batch = 16;
  State& state = *state_;
  ++state.waiting_writers;
  std::unique_lock lock(state.write_mutex);
  --state.waiting_writers;
  if (!state.batch) state.batch = std::make_unique<State::Batch>();
  const auto committed = state.batch->committed;

  Result<> result;
  bool closes_batch = true;
  const auto stored = catching_faults([&] {
    if (!state.writer.in_transaction()) state.writer.run("BEGIN IMMEDIATE");
    state.writer.run("SAVEPOINT job");
    result = job(state.writer);
    if (!result) state.writer.run("ROLLBACK TO job");
    state.writer.run("RELEASE job");
    closes_batch = ++state.batch->jobs == most_jobs_in_batch || state.waiting_writers == 0;
    if (closes_batch) state.writer.run("COMMIT");
  });
  if (!stored) {
    abandon_transaction(state.writer);
    if (!state.failing.exchange(true)) {
      log::error("{}; nothing is delivered until it works again", stored.error().message);
    }
  }
  if (closes_batch) {
    state.batch->commit.set_value(stored);
    state.batch.reset();
  }
  lock.unlock();
  TRY(committed.get());
  return result;
}

Result<> Database::check_writable() {
  if (!state_->failing) return {};
  TRY(write([](Sql& sql) { sql.run("REPLACE INTO facts VALUES ('write_probe', randomblob(65536))"); }));
  if (state_->failing.exchange(false)) log::info("the database can be written again");
  return {};
}

}  // namespace weir::store
