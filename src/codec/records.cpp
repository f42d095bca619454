// A helper thread guesses where records start and end within a block, and parses the text between.
// Its work is used only if the one true parser turns out to be between records at that start, and
// the helper was too at that end. A wrong guess or an error just leaves the text to that parser.
#include "codec/records.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace leat::codec {

namespace {

/// Less input than this is parsed before a thread could start.
constexpr std::size_t bytes_before_helpers = std::size_t{512} * 1024;
constexpr std::size_t least_worth_handing_over = std::size_t{8} * 1024;
constexpr std::size_t blocks_for_each_thread = 4;
constexpr unsigned most_helpers = 5;

struct InputBlock {
  std::string buffer = std::string(PieceReader::largest_piece, '\0');
  /// The text, in three parts. The middle is whole lines, and may be empty.
  std::string_view head;
  std::string_view middle;
  std::string_view tail;

  bool is_done = false;
  bool is_parsed = false;
  /// Their lines, and `line_count`, count from 0 at the start of the middle.
  std::vector<Record> records;
  std::size_t line_count = 0;

  void cut(std::string_view text);
  void parse_middle(RecordParser& parser) noexcept;
};

/// A line that is indented, or closes a bracket, is likely to be inside a record.
bool follows_likely_record(std::string_view text, std::size_t line_end) {
  return line_end + 1 < text.size() && !std::string_view(" \t}]").contains(text[line_end + 1]);
}

void InputBlock::cut(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::size_t first = text.find('\n');
  while (first != none && !follows_likely_record(text, first)) {
    first = text.find('\n', first + 1);
  }
  std::size_t last = first == none ? none : text.rfind('\n');
  while (last != first && !follows_likely_record(text, last)) {
    last = text.rfind('\n', last - 1);
  }
  const bool has_middle = last - first >= least_worth_handing_over;
  head = has_middle ? text.substr(0, first + 1) : text;
  middle = has_middle ? text.substr(first + 1, last - first) : std::string_view();
  tail = text.substr(head.size() + middle.size());
  is_done = false;
  is_parsed = false;
  records.clear();
}

void InputBlock::parse_middle(RecordParser& parser) noexcept {
  try {
    parser.restart(0);
    parser.feed(middle, [this](Record& record) { records.push_back(std::move(record)); });
    is_parsed = parser.is_between_records();
    line_count = parser.line();
  } catch (const std::exception&) {
    is_parsed = false;
  }
}

class Helpers {
public:
  Helpers(const RecordParser& parser, unsigned count) : spare_parser_(parser.fork()) {
    parsers_.resize(count);
    std::ranges::generate(parsers_, [&] { return parser.fork(); });
    threads_.reserve(count);
    for (const std::unique_ptr<RecordParser>& own : parsers_) {
      try {
        threads_.emplace_back([this, own_parser = own.get()] { work(*own_parser); });
      } catch (const std::exception&) {
        // There is no thread or no memory to spare. The caller parses whatever no helper takes.
        break;
      }
    }
  }

  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  ~Helpers() {
    {
      const std::scoped_lock lock(mutex_);
      is_closed_ = true;
    }
    offered_.notify_all();
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

  void offer(InputBlock& block) {
    {
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(&block);
    }
    offered_.notify_one();
  }

  /// Takes back the oldest offer, parsed or not. While a helper has it, this parses later ones.
  void reclaim(InputBlock& block) {
    std::unique_lock lock(mutex_);
    if (!waiting_.empty() && waiting_.front() == &block) {
      waiting_.pop_front();
      return;
    }
    while (!block.is_done && !waiting_.empty()) {
      parse_next(lock, *spare_parser_);
    }
    done_.wait(lock, [&] { return block.is_done; });
  }

private:
  void parse_next(std::unique_lock<std::mutex>& lock, RecordParser& parser) {
    InputBlock& block = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    block.parse_middle(parser);
    lock.lock();
    block.is_done = true;
  }

  void work(RecordParser& parser) {
    std::unique_lock lock(mutex_);
    while (true) {
      offered_.wait(lock, [this] { return is_closed_ || !waiting_.empty(); });
      if (is_closed_) {
        return;
      }
      parse_next(lock, parser);
      done_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable done_;
  std::deque<InputBlock*> waiting_;
  bool is_closed_ = false;
  std::unique_ptr<RecordParser> spare_parser_;
  std::vector<std::unique_ptr<RecordParser>> parsers_;
  std::vector<std::thread> threads_;
};

void take_middle(InputBlock& block, RecordParser& parser, const RecordSink& sink) {
  if (!block.is_parsed || !parser.is_between_records()) {
    parser.feed(block.middle, sink);
    return;
  }
  const std::size_t first_line = parser.line();
  for (Record& record : block.records) {
    record.line += first_line;
    sink(record);
  }
  parser.restart(first_line + block.line_count);
}

void read_with_helpers(Source& source, RecordParser& parser, const RecordSink& sink,
                       unsigned helper_count) {
  std::vector<InputBlock> ring(blocks_for_each_thread * (helper_count + 1));
  Helpers helpers(parser, helper_count);
  std::size_t read_count = 0;
  std::size_t taken_count = 0;
  bool has_ended = false;
  while (!has_ended || taken_count < read_count) {
    const std::size_t held = read_count - taken_count;
    if (!has_ended && (held == 0 || (held < ring.size() && source.is_ready()))) {
      InputBlock& block = ring[read_count++ % ring.size()];
      block.cut({block.buffer.data(), source.read(block.buffer)});
      has_ended = block.head.empty();
      if (!block.middle.empty()) {
        helpers.offer(block);
      }
      continue;
    }
    InputBlock& block = ring[taken_count++ % ring.size()];
    parser.feed(block.head, sink);
    if (!block.middle.empty()) {
      helpers.reclaim(block);
      take_middle(block, parser, sink);
      parser.feed(block.tail, sink);
    }
  }
}

unsigned spare_cores() {
  return std::min(std::max(std::thread::hardware_concurrency(), 1U) - 1, most_helpers);
}

} // namespace

void read_records(Source& source, RecordParser& parser, const RecordSink& sink) {
  PieceReader reader;
  std::size_t bytes_alone = 0;
  for (std::string_view piece = reader.next(source); !piece.empty(); piece = reader.next(source)) {
    parser.feed(piece, sink);
    bytes_alone += piece.size();
    if (bytes_alone >= bytes_before_helpers) {
      bytes_alone = 0;
      if (const unsigned helper_count = spare_cores(); helper_count > 0 && parser.fork()) {
        read_with_helpers(source, parser, sink, helper_count);
        break;
      }
    }
  }
  parser.finish(sink);
}

} // namespace leat::codec
