#include "value/key_table.hpp"

#include "value/heap.hpp"
#include "value/layout.hpp"
#include "value/text.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

namespace leat {

namespace {

constexpr std::size_t most_keys_without_index = 8;
constexpr std::size_t fewest_keys_to_prefetch = std::size_t{1} << 14U;
constexpr std::size_t most_keys_to_extend = 64;
constexpr std::size_t keys_at_once = 32;
constexpr std::size_t most_interned_keys = std::size_t{1} << 16U;
constexpr std::size_t longest_interned_key = 128;

/// Stands for a removed key: an empty text that equals no other.
Value hole() {
  return Value::from_words(static_cast<std::uint64_t>(Tag::short_string), 1);
}

bool is_hole(const Value& key) {
  return key.identity() == hole().identity();
}

// The index is open-addressed. An entry holds the top half of its key's hash, which also picks its
// first slot, above the key's position plus one. An empty slot is 0.

std::size_t index_slots(std::size_t capacity) {
  return 2 * std::bit_ceil(capacity);
}

std::size_t index_slots(const KeysObject* table) {
  return index_slots(table->capacity);
}

std::uint64_t hash_key(const Value& key) {
  return key.is_counted() ? hash_text(key.as_text()) : mix(key.head(), key.word());
}

void insert_entry(KeysObject* table, std::uint64_t entry) {
  const std::size_t mask = index_slots(table) - 1;
  std::size_t slot = (entry >> 32U) & mask;
  while (table->index[slot] != 0) {
    slot = (slot + 1) & mask;
  }
  table->index[slot] = entry;
}

void index_key(KeysObject* table, std::size_t position) {
  insert_entry(table, (hash_key(table->keys()[position]) >> 32U << 32U) | (position + 1));
}

void fill_index(KeysObject* table) {
  std::fill_n(table->index, index_slots(table), 0);
  const std::span<const Value> keys = held_values(table);
  for (std::size_t position = 0; position < keys.size(); ++position) {
    if (position % keys_at_once == 0) {
      prefetch_keys(table, keys.subspan(position, std::min(keys_at_once, keys.size() - position)));
    }
    if (!is_hole(keys[position])) {
      index_key(table, position);
    }
  }
}

std::span<std::uint64_t> index_entries(const KeysObject* table) {
  return {table->index, table->index == nullptr ? 0 : index_slots(table)};
}

std::span<std::uint64_t> allocate_index(std::size_t capacity) {
  if (capacity <= most_keys_without_index) {
    return {};
  }
  const std::size_t slots = index_slots(capacity);
  return {heap::Allocator<std::uint64_t>().allocate(slots), slots};
}

void free_index(std::span<std::uint64_t> index) noexcept {
  if (!index.empty()) {
    heap::Allocator<std::uint64_t>().deallocate(index.data(), index.size());
  }
}

/// Fills a table's index from another over the same keys, if there is one. That hashes no key, and
/// goes through both in order.
void fill_index_from(KeysObject* table, std::span<const std::uint64_t> other) {
  const std::span<std::uint64_t> index = index_entries(table);
  if (index.empty()) {
    return;
  }
  if (other.empty()) {
    fill_index(table);
  } else if (other.size() == index.size()) {
    std::ranges::copy(other, index.begin());
  } else {
    std::ranges::fill(index, 0);
    for (const std::uint64_t entry : other) {
      if (entry != 0) {
        insert_entry(table, entry);
      }
    }
  }
}

/// If memory runs out, the table stays as it was.
void grow_key_table(KeysObject*& table, std::size_t capacity) {
  const std::span<std::uint64_t> old_index = index_entries(table);
  const std::span<std::uint64_t> index = allocate_index(capacity);
  try {
    table = grow_object(table, capacity);
  } catch (const std::bad_alloc&) {
    free_index(index);
    throw;
  }
  table->index = index.data();
  fill_index_from(table, old_index);
  free_index(old_index);
}

template <typename Matches, typename Hash>
std::size_t search_keys(KeysObject* table, Matches matches, Hash hash_of_key) {
  const Value* keys = table->keys();
  if (table->index == nullptr) {
    // To stop at the key would be a branch that the processor cannot predict.
    std::size_t found = no_position;
    for (std::size_t position = 0; position < table->size; ++position) {
      found = matches(keys[position]) ? position : found;
    }
    return found;
  }
  const std::size_t mask = index_slots(table) - 1;
  const std::uint64_t wanted = hash_of_key() >> 32U;
  for (std::size_t slot = wanted & mask; table->index[slot] != 0; slot = (slot + 1) & mask) {
    const std::uint64_t entry = table->index[slot];
    const std::size_t position = (entry & UINT32_MAX) - 1;
    if (entry >> 32U == wanted && matches(keys[position])) {
      return position;
    }
  }
  return no_position;
}

KeysObject* copy_key_table(KeysObject* table, std::size_t capacity) {
  auto* copy = new_object<KeysObject>(capacity);
  try {
    copy->index = allocate_index(capacity).data();
  } catch (const std::bad_alloc&) {
    copy->release();
    throw;
  }
  std::uninitialized_copy_n(table->keys(), table->size, copy->keys());
  copy->size = table->size;
  fill_index_from(copy, index_entries(table));
  return copy;
}

void append_key(KeysObject*& table, const Value& key) {
  const std::size_t size = table->size;
  if (!table->is_unique()) {
    const std::size_t capacity = std::max<std::size_t>(size + 1, 4);
    std::exchange(table, copy_key_table(table, capacity))->release();
  } else if (size == table->capacity) {
    grow_key_table(table, std::bit_floor(grown_capacity(size + 1)));
  }
  new (table->keys() + size) Value(is_verbatim(key) ? Value::string(key.as_text()) : key);
  ++table->size;
  if (table->index != nullptr) {
    index_key(table, size);
  }
}

/// The tables that last for good, by a hash of their keys.
class InternedTables {
public:
  /// Null once the process has as many as it may keep.
  KeysObject* intern(KeysObject* table) {
    const std::span<const Value> keys = held_values(table);
    std::uint64_t digest = 0;
    for (const Value& key : keys) {
      if (key.as_text().size() > longest_interned_key) {
        return nullptr;
      }
      digest = mix(digest, hash_key(key));
    }
    const std::scoped_lock lock(mutex_);
    if (const auto found = tables_.find(digest); found != tables_.end()) {
      return std::ranges::equal(keys, held_values(found->second), same_text) ? found->second
                                                                             : nullptr;
    }
    if (key_count_ + keys.size() > most_interned_keys) {
      return nullptr;
    }
    key_count_ += keys.size();
    return tables_[digest] = immortal_copy(table);
  }

private:
  KeysObject* immortal_copy(KeysObject* table) {
    KeysObject* copy = copy_key_table(table, table->size);
    copy->count = Object::immortal;
    for (Value& key : held_values(copy)) {
      if (key.is_counted()) {
        key = Value::string(key.as_text());
        key.object()->count = Object::immortal;
        long_keys_.push_back(key.object());
      }
    }
    return copy;
  }

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, KeysObject*> tables_;
  /// Plain pointers, which a leak checker can follow.
  std::vector<Object*> long_keys_;
  std::size_t key_count_ = 0;
};

KeysObject* find_immortal(KeysObject* table) {
  // Never destroyed: other threads may outlive `main`.
  static auto* const tables = new InternedTables;
  return tables->intern(table);
}

} // namespace

std::uint64_t hash_text(std::string_view text) {
  return XXH3_64bits(text.data(), text.size());
}

std::size_t key_position(KeysObject* table, const Value& key) {
  if (key.is_counted() || is_verbatim(key)) {
    return key_position(table, key.as_text());
  }
  return search_keys(
      table,
      [head = key.head(), word = key.word()](const Value& other) {
        return ((other.head() ^ head) | (other.word() ^ word)) == 0;
      },
      [&] { return mix(key.head(), key.word()); });
}

std::size_t key_position(KeysObject* table, std::string_view key) {
  if (key.size() <= Value::longest_short_string) {
    return key_position(table, Value::string(key));
  }
  return search_keys(
      table, [&](const Value& other) { return other.is_counted() && other.as_text() == key; },
      [&] { return hash_text(key); });
}

void prefetch_keys(KeysObject* table, std::span<const Value> keys) {
  if (table->size < fewest_keys_to_prefetch) {
    return;
  }
  const std::size_t mask = index_slots(table) - 1;
  for (const Value& key : keys) {
    __builtin_prefetch(&table->index[(hash_key(key) >> 32U) & mask]);
  }
}

KeysObject* empty_key_table() {
  static KeysObject empty = [] {
    KeysObject table;
    table.count = Object::immortal;
    return table;
  }();
  return &empty;
}

void add_new_key(KeysObject*& table, const Value& key) {
  KeysObject* const base = table;
  if (!base->is_immortal() || base->size == 0 || base->size >= most_keys_to_extend) {
    append_key(table, key);
    return;
  }
  KeysObject* const extension = __atomic_load_n(&base->extension, __ATOMIC_ACQUIRE);
  if (extension != nullptr && same_text(extension->keys()[base->size], key)) {
    table = extension;
    return;
  }
  append_key(table, key);
  if (extension == nullptr) {
    __atomic_store_n(&base->extension, find_immortal(table), __ATOMIC_RELEASE);
  }
}

void remove_key(KeysObject*& table, std::size_t position) {
  if (!table->is_unique()) {
    std::exchange(table, copy_key_table(table, table->size))->release();
  }
  table->keys()[position] = hole();
  ++table->holes;
}

void close_key_holes(KeysObject* table, Value* values) {
  Value* keys = table->keys();
  std::uint32_t kept = 0;
  for (std::size_t position = 0; position < table->size; ++position) {
    if (!is_hole(keys[position])) {
      std::swap(keys[kept], keys[position]);
      std::swap(values[kept++], values[position]);
    }
  }
  table->size = kept;
  table->holes = 0;
  if (table->index != nullptr) {
    fill_index(table);
  }
}

KeysObject* intern_key_table(KeysObject* table) {
  if (KeysObject* immortal = table->is_immortal() ? table : find_immortal(table)) {
    return immortal;
  }
  table->retain();
  Value holder(Tag::record, table);
  share(holder);
  holder.forget();
  return table;
}

void free_key_index(KeysObject* table) noexcept {
  free_index(index_entries(table));
}

} // namespace leat
