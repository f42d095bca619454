#include "wire/packer.hpp"

#include "value/number.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"

#include <algorithm>
#include <bit>

namespace leat::wire {

std::size_t Packer::IdentityHash::operator()(Identity identity) const {
  return identity.first ^ (identity.second * 0x9e3779b97f4a7c15U);
}

Slot Packer::pack(const Value& value, const Route& route) {
  switch (value.kind()) {
  case ValueKind::unit:
    return std::monostate{};
  case ValueKind::boolean:
    return value.as_bool();
  case ValueKind::integer:
    return is_spelled(value) ? Slot(intern(value, route)) : Slot(value.as_int());
  case ValueKind::floating:
    return is_spelled(value) ? Slot(intern(value, route)) : Slot(value.as_float());
  case ValueKind::string:
    if (!value.is_counted() && !is_verbatim(value)) {
      return std::string(value.as_text());
    }
    break;
  case ValueKind::wide_integer:
  case ValueKind::bytes:
  case ValueKind::list:
  case ValueKind::record:
  case ValueKind::variant:
  case ValueKind::closure:
  case ValueKind::partial:
  case ValueKind::capability:
  case ValueKind::handle:
    break;
  }
  return intern(value, route);
}

At Packer::intern(const Value& value, const Route& route) {
  const ObjectId next(store_.objects.size() + queue_.size());
  const auto [entry, is_new] = objects_.try_emplace(value.identity(), next);
  if (is_new) {
    queue_.push_back({value, route});
  }
  return {entry->second};
}

std::vector<Slot> Packer::pack_all(std::span<const Value> values, const Route& route) {
  std::vector<Slot> slots;
  slots.reserve(values.size());
  for (const Value& value : values) {
    slots.push_back(pack(value, route));
  }
  return slots;
}

void Packer::drain() {
  while (!queue_.empty()) {
    store_.objects.add(store_object(queue_.front().value, queue_.front().route));
    queue_.pop_front();
  }
}

StoredObject Packer::store_object(const Value& value, const Route& route) {
  switch (value.kind()) {
  case ValueKind::integer:
    return SpelledInt{value.as_int(), number_spelling(value)};
  case ValueKind::floating:
    return SpelledFloat{value.as_float(), number_spelling(value)};
  case ValueKind::wide_integer:
    return WideInt{scalar_text(value)};
  case ValueKind::string:
    return Text{std::string(value.as_text()), is_verbatim(value)};
  case ValueKind::bytes:
    return Bytes{std::string(value.as_text())};
  case ValueKind::list:
    return List{pack_all(value.items(), route)};
  case ValueKind::record:
    return Record{store_keys(value), pack_all(value.values(), route)};
  case ValueKind::variant:
    return Variant{std::string(value.variant_tag().as_text()), pack(value.payload(), route)};
  case ValueKind::closure:
    return store_closure(value, route);
  case ValueKind::partial: {
    const auto [closure, arguments] = vm::partial_parts(value);
    return Partial{pack(closure, route), pack_all(arguments, route)};
  }
  case ValueKind::capability:
  case ValueKind::handle:
    break;
  case ValueKind::unit:
  case ValueKind::boolean:
    std::unreachable();
  }
  const auto locate = [](CapturedBinding captured) {
    if (captured.code == nullptr) {
      return Location{};
    }
    const program::SourceIndex& index = captured.code->unit()->index;
    return index.locate(index.bindings[captured.binding]);
  };
  throw Unsendable{value.kind(), locate(route.last), locate(route.first)};
}

Closure Packer::store_closure(const Value& closure, const Route& route) {
  const auto [code, function, captures] = vm::closure_parts(closure);
  const auto [entry, is_new] = code_ids_.try_emplace(&code, CodeId(codes_.size()));
  if (is_new) {
    codes_.push_back({&code, CodeExtract(*code.unit())});
  }
  Closure stored{entry->second, codes_[entry->second.index].extract.include(function)};
  const auto& bindings = code.unit()->program.functions[function].captures;
  for (std::size_t at = 0; at < captures.size(); ++at) {
    const CapturedBinding captured{&code, bindings[at]};
    const CapturedBinding first = route.first.code == nullptr ? captured : route.first;
    stored.captures.push_back(pack(captures[at], {first, captured}));
  }
  return stored;
}

KeysId Packer::store_keys(const Value& record) {
  const std::span<const Value> names = record.keys();
  const Identity identity{std::bit_cast<std::uint64_t>(names.data()), names.size()};
  const auto [entry, is_new] = keys_.try_emplace(identity, KeysId(store_.keys.size()));
  if (is_new) {
    std::vector<std::string>& texts = store_.keys[store_.keys.add({})];
    for (const Value& name : names) {
      texts.emplace_back(name.as_text());
    }
  }
  return entry->second;
}

SourceId Packer::name_source(const SourcePtr& file) {
  if (!file) {
    return {};
  }
  const auto [entry, is_new] = source_ids_.try_emplace(file.get(), SourceId(sources_.size()));
  if (is_new) {
    sources_.add({file, {}});
  }
  return entry->second;
}

/// Only the text that the code's own places cover is sent, and not the rest of their lines: a
/// failure is shown by the process that has the whole file.
StoredCode Packer::store_code(const PackedCode& packed) {
  const auto& [program, index] = packed.extract.unit();
  const auto& [files, nodes, bindings, uses] = index;
  StoredCode stored{program, packed.code->optimised(), {}, nodes, bindings, uses};
  for (const auto& [source, path] : files) {
    stored.files.add({name_source(source), path});
  }
  for (const auto* places : {&nodes.items, &bindings.items, &uses.items}) {
    for (const auto& [file, span] : *places) {
      if (file && stored.files[file].source) {
        sources_[stored.files[file].source].spans.push_back(span);
      }
    }
  }
  return stored;
}

StoredDiagnostic Packer::pack(const Diagnostic& diagnostic) {
  const auto& [code, message, labels, hint, fixes, severity] = diagnostic;
  StoredDiagnostic stored{code, message, {}, hint, fixes, severity};
  for (const auto& [location, text] : labels) {
    const auto& [file, span] = location;
    const SourceId source = name_source(file);
    if (source) {
      sources_[source].spans.push_back(whole_lines(*file, span));
    }
    stored.labels.push_back({source, span, text});
  }
  return stored;
}

StoredFailure Packer::pack(const Failure& failure) {
  const auto& [diagnostic, status, command] = failure;
  return {pack(diagnostic), status, command};
}

Store Packer::finish() {
  drain();
  objects_ = {};
  for (const PackedCode& packed : codes_) {
    store_.codes.add(store_code(packed));
  }
  for (NamedSource& named : sources_) {
    const auto theirs = std::ranges::find(received_, named.file);
    if (theirs != received_.end()) {
      store_.sources.add(
          YourSource{SourceId(static_cast<std::size_t>(theirs - received_.begin()))});
    } else {
      store_.sources.add(excerpt_of(*named.file, std::move(named.spans)));
    }
  }
  return std::move(store_);
}

std::vector<SourcePtr> Packer::sources() const {
  std::vector<SourcePtr> files;
  files.reserve(sources_.size());
  for (const NamedSource& named : sources_) {
    files.push_back(named.file);
  }
  return files;
}

bool is_sendable(const Value& value) {
  try {
    Packer packer;
    packer.pack(value);
    packer.drain();
    return true;
  } catch (const Unsendable&) {
    return false;
  }
}

} // namespace leat::wire
