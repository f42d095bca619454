// Values as they cross to another process: flat tables of plain data, in which whatever is shared
// stands once. No call frame ever crosses, so this is all the state that a block takes with it.
#pragma once

#include "base/diagnostic.hpp"
#include "base/id.hpp"
#include "program/source_index.hpp"
#include "wire/source_excerpt.hpp"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace leat::wire {

using ObjectId = Id<struct ObjectTag>;
using KeysId = Id<struct KeysTag>;
using CodeId = Id<struct CodeTag>;
using SourceId = Id<struct SourceTag>;

struct At {
  ObjectId object;
};

/// A small value in place, or where a larger one stands in the store.
using Slot = std::variant<std::monostate, bool, std::int64_t, double, std::string, At>;

struct SpelledInt {
  std::int64_t number = 0;
  std::string spelling;
};

struct SpelledFloat {
  double number = 0;
  std::string spelling;
};

struct WideInt {
  std::string spelling;
};

struct Text {
  std::string text;
  bool verbatim = false;
};

struct Bytes {
  std::string content;
};

struct List {
  std::vector<Slot> items;
};

struct Record {
  KeysId keys;
  std::vector<Slot> values;
};

struct Variant {
  std::string tag;
  Slot payload;
};

struct Closure {
  CodeId code;
  program::FunctionId function;
  std::vector<Slot> captures;
};

struct Partial {
  Slot closure;
  std::vector<Slot> arguments;
};

using StoredObject = std::variant<SpelledInt, SpelledFloat, WideInt, Text, Bytes, List, Record,
                                  Variant, Closure, Partial>;

/// In an answer: a source file that came with the request, and that its sender has whole.
struct YourSource {
  SourceId source;
};

using StoredSource = std::variant<SourceExcerpt, YourSource>;

struct StoredFile {
  SourceId source;
  std::string path;
};

/// A checked unit, cut down to the functions that the store's closures reach.
struct StoredCode {
  program::Program program;
  bool optimised = true;
  Table<program::FileId, StoredFile> files;
  Table<program::NodeId, program::Place> node_places;
  Table<program::BindingId, program::Place> binding_places;
  Table<program::UseId, program::Place> use_places;
};

struct Store {
  Table<SourceId, StoredSource> sources;
  Table<CodeId, StoredCode> codes;
  Table<KeysId, std::vector<std::string>> keys;
  Table<ObjectId, StoredObject> objects;
};

struct StoredLabel {
  SourceId source;
  Span span;
  std::string text;
};

struct StoredDiagnostic {
  std::string code;
  std::string message;
  std::vector<StoredLabel> labels;
  std::string hint;
  std::vector<Fix> fixes;
  Severity severity = Severity::error;
};

struct StoredFailure {
  StoredDiagnostic diagnostic;
  int status = 1;
  std::string command;
};

} // namespace leat::wire
