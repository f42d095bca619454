// What the decoder and streaming builtins share: their input, their door and their options.
#pragma once

#include "codec/csv/reader.hpp"
#include "codec/door.hpp"
#include "codec/source.hpp"
#include "shell/input.hpp"
#include "value/value.hpp"
#include "vm/call.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace leat::library {

/// The name of the builtin that is being called.
std::string_view builtin_name(const vm::Call& call);

/// The door of a builtin that has a site, and lets in only data.
codec::Door door_of(const vm::Call& call);

/// A builtin's standard input, which is its alone while this lives.
class DecoderInput final : public codec::Source {
public:
  explicit DecoderInput(const vm::Call& call);

  const codec::Origin& origin() const { return origin_; }

  std::size_t read(std::span<char> into) override { return input_.read(into); }

  bool is_ready() override { return input_.is_ready(); }

private:
  shell::Input input_;
  codec::Origin origin_;
};

/// The separator that a record of options names, if it has a `sep`.
std::optional<char> csv_separator(const vm::Call& call, const Value& options);

/// From a record of `sep`, `header` and `skip`.
codec::CsvOptions csv_options(const vm::Call& call, const Value& options);

} // namespace leat::library
