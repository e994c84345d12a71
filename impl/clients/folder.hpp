#pragma once

#include <set>

#include "clients/client.hpp"
#include "runtime/files.hpp"

namespace weir::clients {

// Writes NAME.torrent, NAME.magnet or NAME.nzb for a client's watch folder, and never overwrites a file.
//
// prepare() stages the file under a dot name and add() renames it. So once the intent is on disk, a staged file that is
// gone has been delivered, even if a watcher took it away at once.
class Folder final : public Client {
 public:
  // `root` is the destination when there is no save path, and the base of a relative one.
  explicit Folder(Path root) : root_(std::move(root)) {}

  bool takes(payload::Kind /*kind*/) const override { return true; }
  Result<> prepare(const Handover& handover) override;
  Result<> sync() override;
  Result<Receipt> add(const Handover& handover) override;
  Result<bool> has(const Handover& handover) override;
  Result<bool> still_has(const Handover& handover) override;
  void discard(const Handover& handover) override;
  Result<std::string> test() override;

  // A payload of Kind::file is put here by whoever downloads it, who may also use the folder with ".d" added.
  Path staged_path(const Handover& handover) const;

 private:
  Path target_path(const Handover& handover, int copy) const;

  Path root_;
  std::vector<std::pair<Path, Fd>> unsynced_files_;
  std::set<Path> unsynced_folders_;
};

}  // namespace weir::clients
