#include "library/pattern.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "library/characters.hpp"
#include "value/failure.hpp"

#include <fmt/core.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <expected>
#include <map>
#include <memory>
#include <new>
#include <string>

namespace leat::library {
namespace {

template <typename Resource, void (*Free)(Resource*)>
using Owned = std::unique_ptr<Resource, std::integral_constant<void (*)(Resource*), Free>>;

using PatternCode = Owned<pcre2_code, pcre2_code_free>;

constexpr std::size_t most_patterns_kept = 1024;
constexpr std::uint32_t least_steps_allowed = 10'000'000;
constexpr std::size_t largest_pattern_stack = std::size_t{256} << 20U;

/// How a text is read. Searching by bytes is faster, and lets `.` match what is not UTF-8.
enum class Reading : std::uint8_t { bytes, characters, characters_among_bytes };

constexpr std::array<std::uint32_t, 3> reading_options{
    PCRE2_NEVER_UTF, PCRE2_UTF | PCRE2_UCP, PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF};

PCRE2_SPTR as_code_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.data());
}

/// The error says what is wrong with the pattern, and where.
std::expected<PatternCode, std::string> compile_pattern(std::string_view pattern, Reading reading) {
  const std::uint32_t options = reading_options[static_cast<std::size_t>(reading)] |
                                PCRE2_DOLLAR_ENDONLY | PCRE2_USE_OFFSET_LIMIT |
                                PCRE2_NEVER_BACKSLASH_C;
  int error = 0;
  std::size_t offset = 0;
  PatternCode code(
      pcre2_compile(as_code_units(pattern), pattern.size(), options, &error, &offset, nullptr));
  if (code) {
    return code;
  }
  std::array<PCRE2_UCHAR, 256> reason{};
  pcre2_get_error_message(error, reason.data(), reason.size());
  const std::string place = offset < pattern.size()
                                ? fmt::format("at `{}`", excerpt(pattern.substr(offset), 20))
                                : "at its end";
  return std::unexpected(fmt::format("{}, {}", reinterpret_cast<char*>(reason.data()), place));
}

/// False where the system or the pattern forbids it.
bool compile_to_machine_code(pcre2_code* code) {
  std::size_t size = 0;
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &size);
  return size != 0;
}

} // namespace

class CompiledPattern {
public:
  explicit CompiledPattern(PatternCode its_code)
      : code(std::move(its_code)), match(pcre2_match_data_create_from_pattern(code.get(), nullptr)),
        is_machine_code(compile_to_machine_code(code.get())) {
    if (!match) {
      throw std::bad_alloc();
    }
  }

  PatternCode code;
  Owned<pcre2_match_data, pcre2_match_data_free> match;
  bool is_machine_code;
};

namespace {

class PatternCache {
public:
  static PatternCache& of_this_thread() {
    thread_local PatternCache cache;
    return cache;
  }

  const CompiledPattern& find(std::string_view builtin, std::string_view pattern,
                              std::string_view text) {
    Forms& forms = forms_of(builtin, pattern);
    Reading reading = Reading::bytes;
    if (!forms.suits_bytes || !is_ascii(text)) {
      const Reading if_damaged =
          forms.suits_bytes ? Reading::bytes : Reading::characters_among_bytes;
      reading = is_utf8(text) && is_utf8(pattern) ? Reading::characters : if_damaged;
    }
    std::optional<CompiledPattern>& form = forms.by_reading[static_cast<std::size_t>(reading)];
    if (!form) {
      form.emplace(compile_or_fail(builtin, pattern, reading));
    }
    return *form;
  }

  pcre2_match_context* context() const { return context_.get(); }

private:
  struct Forms {
    /// It names no character that takes several bytes.
    bool suits_bytes = false;
    std::array<std::optional<CompiledPattern>, reading_options.size()> by_reading;
  };

  using Patterns = std::map<std::string, Forms, std::less<>>;

  PatternCache()
      : stack_(pcre2_jit_stack_create(std::size_t{32} << 10U, largest_pattern_stack, nullptr)),
        context_(pcre2_match_context_create(nullptr)) {
    pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
    pcre2_set_heap_limit(context_.get(), largest_pattern_stack >> 10U);
  }

  static PatternCode compile_or_fail(std::string_view builtin, std::string_view pattern,
                                     Reading reading) {
    auto code = compile_pattern(pattern, reading);
    if (!code) {
      throw Failure(failures::bad_argument,
                    fmt::format("{}: `{}` is not a regular expression: {}", builtin,
                                excerpt(pattern), code.error()),
                    pattern.starts_with('*')
                        ? "in a regular expression, `.*` matches any text"
                        : "a backslash makes any of `.*+?()[]{}|^$` match itself");
    }
    return std::move(*code);
  }

  Forms& forms_of(std::string_view builtin, std::string_view pattern) {
    if (latest_ != nullptr && latest_->first == pattern) {
      return latest_->second;
    }
    auto known = patterns_.find(pattern);
    if (known == patterns_.end()) {
      if (patterns_.size() == most_patterns_kept) {
        latest_ = nullptr;
        patterns_.clear();
      }
      known = patterns_.emplace(pattern, first_forms(builtin, pattern)).first;
    }
    latest_ = &*known;
    return known->second;
  }

  static Forms first_forms(std::string_view builtin, std::string_view pattern) {
    Forms forms;
    if (!is_utf8(pattern)) {
      forms.by_reading.front().emplace(compile_or_fail(builtin, pattern, Reading::bytes));
    } else if (auto code = compile_pattern(pattern, Reading::bytes); code && is_ascii(pattern)) {
      forms.by_reading.front().emplace(std::move(*code));
    }
    forms.suits_bytes = forms.by_reading.front().has_value();
    return forms;
  }

  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack_;
  Owned<pcre2_match_context, pcre2_match_context_free> context_;
  Patterns patterns_;
  Patterns::value_type* latest_ = nullptr;
};

} // namespace

PatternSearch::PatternSearch(std::string_view builtin, std::string_view pattern,
                             std::string_view text, vm::Host& host)
    : builtin_(builtin), pattern_(pattern), text_(text), host_(host),
      compiled_(&PatternCache::of_this_thread().find(builtin, pattern, text)),
      offsets_(pcre2_get_ovector_pointer(compiled_->match.get())) {
  const std::size_t steps =
      std::min<std::size_t>(least_steps_allowed + (8 * text.size()), INT32_MAX);
  pcre2_set_match_limit(PatternCache::of_this_thread().context(),
                        static_cast<std::uint32_t>(steps));
}

// PCRE2 limits the steps taken from each starting place, but not their sum. So a long text is
// searched a stretch of starting places at a time, and the clock is read between stretches.
bool PatternSearch::next() {
  constexpr std::size_t bytes_between_checks = std::size_t{1} << 30U;
  constexpr std::chrono::seconds least_time_allowed{2};
  constexpr std::chrono::nanoseconds time_for_each_byte{200};
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (true) {
    host_.poll();
    const std::size_t left = text_.size() - position_;
    const std::size_t stretch = std::max<std::size_t>(bytes_between_checks / (left + 1), 64);
    if (search_stretch(position_ + std::min(stretch, left))) {
      position_ = end();
      follows_empty_match_ = begin() == end();
      return true;
    }
    if (stretch >= left) {
      return false;
    }
    // No search may start inside a character.
    const std::size_t earliest = position_ + stretch - 3;
    position_ += stretch;
    while (position_ > earliest && (text_[position_] & 0xC0) == 0x80) {
      --position_;
    }
    follows_empty_match_ = false;
    const auto now = std::chrono::steady_clock::now();
    if (!deadline) {
      deadline = now + least_time_allowed + (time_for_each_byte * left);
    } else if (now > *deadline) {
      give_up();
    }
  }
}

bool PatternSearch::search_stretch(std::size_t last_start) {
  pcre2_match_context* context = PatternCache::of_this_thread().context();
  pcre2_set_offset_limit(context, last_start);
  const auto match = compiled_->is_machine_code ? pcre2_jit_match : pcre2_match;
  const int result = match(compiled_->code.get(), as_code_units(text_), text_.size(), position_,
                           PCRE2_NO_UTF_CHECK | (follows_empty_match_ ? PCRE2_NOTEMPTY_ATSTART : 0),
                           compiled_->match.get(), context);
  if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
    give_up();
  }
  return result >= 0;
}

void PatternSearch::give_up() const {
  throw Failure(failures::limit,
                fmt::format("{}: the pattern `{}` needs too many steps on this text", builtin_,
                            excerpt(pattern_)),
                "avoid a repeat inside a repeat, as in `(a+)+`, and anchor the pattern with `^`");
}

std::size_t PatternSearch::group_count() const {
  return pcre2_get_ovector_count(compiled_->match.get());
}

std::optional<std::size_t> PatternSearch::group_named(std::string_view name) const {
  const int number =
      pcre2_substring_number_from_name(compiled_->code.get(), as_code_units(std::string(name)));
  return number < 0 ? std::nullopt : std::optional<std::size_t>(number);
}

std::string_view PatternSearch::group(std::size_t number) const {
  const std::size_t from = offsets_[2 * number];
  const std::size_t below = offsets_[(2 * number) + 1];
  return from < below && below <= text_.size() ? text_.substr(from, below - from) : "";
}

} // namespace leat::library
