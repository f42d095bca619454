// Where the parts of a checked program were written. It serves messages, and decides nothing.
#pragma once

#include "base/id.hpp"
#include "base/source.hpp"
#include "program/program.hpp"

#include <string>
#include <vector>

namespace leat::program {

using FileId = Id<struct FileTag>;

struct Place {
  FileId file;
  Span span;

  bool operator==(const Place&) const = default;
};

struct IndexedFile {
  SourcePtr source;
  /// The value of `$SCRIPT`, and what a `use` is relative to. Empty if the text has no file.
  std::string path;
};

struct SourceIndex {
  Table<FileId, IndexedFile> files;
  Table<NodeId, Place> nodes;
  /// A named binding's place holds exactly its name.
  Table<BindingId, Place> bindings;
  Table<UseId, Place> uses;

  Location locate(Place place) const {
    return place.file ? Location{files[place.file].source, place.span} : Location{};
  }
};

struct CheckedUnit {
  Program program;
  SourceIndex index;
};

} // namespace leat::program
