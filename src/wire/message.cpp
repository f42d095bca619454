// The tables of every struct and enum that crosses the wire, from the leaves up.
#include "wire/message.hpp"

#include "wire/form.hpp"
#include "wire/node_layout.hpp"

namespace leat::wire {

template <>
bool is_enumerator(program::Op candidate) {
  layout_of(candidate);
  return true;
}

template <>
bool is_enumerator(types::Form candidate) {
  part_count(candidate);
  return true;
}

LEAT_WIRE_ENUM(program::Ground, unknown, boolean, integer, floating, string)
LEAT_WIRE_ENUM(program::Need, variable, unit, boolean, integer, floating, string, bytes, list,
               record, map, variant, block, handle, capability)
LEAT_WIRE_ENUM(program::Redirect, input_file, input_text, replace_output, append_output,
               truncate_output, truncate_errors, append_errors, errors_to_output, output_to_errors)
LEAT_WIRE_ENUM(program::StageKind, command, program, block)
LEAT_WIRE_ENUM(codec::Ordered, numbers, text)
LEAT_WIRE_ENUM(Severity, error, warning)
LEAT_WIRE_ENUM(Topic, end_of_input, pins, transcript, agents)

template <>
struct Form<types::Parts> {
  static void write(Writer& writer, const types::Parts& parts) {
    write_item(writer, std::vector(parts.begin(), parts.end()));
  }

  static void read(Reader& reader, types::Parts& parts) {
    std::vector<std::uint32_t> nodes;
    read_item(reader, nodes);
    if (nodes.size() > types::Parts::most) {
      throw Malformed("a type with too many parts");
    }
    for (const std::uint32_t node : nodes) {
      parts.push_back(node);
    }
  }
};

// Types and code.
LEAT_WIRE_STRUCT(types::Kind, heads, deep, observed, never_required, never_closed, stays_open);
LEAT_WIRE_STRUCT(types::SchemeNode, form, kind, weak, label, parts);
LEAT_WIRE_STRUCT(types::BoundResult, output, type);
LEAT_WIRE_STRUCT(types::Scheme, nodes, bound_results);
LEAT_WIRE_STRUCT(program::SiteField, name, shape, optional, nullable, use);
LEAT_WIRE_STRUCT(program::Shape, need, kind, variable, fixed_by_first, unobserved, inner, parameter,
                 fields, effect, use);
LEAT_WIRE_STRUCT(program::Site, shapes, root);
LEAT_WIRE_STRUCT(program::StagePlan, kind, variables, redirects);
LEAT_WIRE_STRUCT(program::PipelinePlan, stages);
LEAT_WIRE_STRUCT(program::Node, op, ground, last_use, datum, steps, site, first_operand,
                 operand_count);
LEAT_WIRE_STRUCT(program::Function, parameters, body, self, captures, inlined);
LEAT_WIRE_STRUCT(program::Program, nodes, operand_ids, constants, functions, plans, sites,
                 binding_count, entry);

// Source text.
LEAT_WIRE_STRUCT(Span, begin, end);
LEAT_WIRE_STRUCT(program::Place, file, span);
LEAT_WIRE_STRUCT(SourcePiece, offset, line, text);
LEAT_WIRE_STRUCT(SourceExcerpt, name, pieces);
LEAT_WIRE_STRUCT(YourSource, source);
LEAT_WIRE_STRUCT(StoredFile, source, path);

// Values.
LEAT_WIRE_STRUCT(At, object);
LEAT_WIRE_STRUCT(SpelledInt, number, spelling);
LEAT_WIRE_STRUCT(SpelledFloat, number, spelling);
LEAT_WIRE_STRUCT(WideInt, spelling);
LEAT_WIRE_STRUCT(Text, text, verbatim);
LEAT_WIRE_STRUCT(Bytes, content);
LEAT_WIRE_STRUCT(List, items);
LEAT_WIRE_STRUCT(Record, keys, values);
LEAT_WIRE_STRUCT(Variant, tag, payload);
LEAT_WIRE_STRUCT(Closure, code, function, captures);
LEAT_WIRE_STRUCT(Partial, closure, arguments);
LEAT_WIRE_STRUCT(StoredCode, program, optimised, files, node_places, binding_places, use_places);
LEAT_WIRE_STRUCT(Store, sources, codes, keys, objects);

// Failures and audit events.
LEAT_WIRE_STRUCT(Fix, replacement);
LEAT_WIRE_STRUCT(StoredLabel, source, span, text);
LEAT_WIRE_STRUCT(StoredDiagnostic, code, message, labels, hint, fixes, severity);
LEAT_WIRE_STRUCT(StoredFailure, diagnostic, status, command);
LEAT_WIRE_STRUCT(os::AuditEvent::Command, argv, status);
LEAT_WIRE_STRUCT(os::AuditEvent::Read, path);
LEAT_WIRE_STRUCT(os::AuditEvent::Write, path);
LEAT_WIRE_STRUCT(os::AuditEvent::Denied, resource, subject);
LEAT_WIRE_STRUCT(os::AuditEvent, line, start, end, what);

// Scopes and seeds.
LEAT_WIRE_STRUCT(os::Grant, exec, read, write, net, origin);
LEAT_WIRE_STRUCT(codec::Fixing, variable, as);
LEAT_WIRE_STRUCT(StoredVariable, name, value);
LEAT_WIRE_STRUCT(NamedSlot, name, value);
LEAT_WIRE_STRUCT(StoredHandlerFrame, named, catch_all, is_alias, hidden);
LEAT_WIRE_STRUCT(StoredContext, folder, folder_is_chosen, environment, umask, arguments, handlers,
                 allowed_statuses, loading_modules, grants, is_audited);
LEAT_WIRE_STRUCT(StoredScope, context, modules, fixings, optimise, trace, helper_stages);
LEAT_WIRE_STRUCT(StoredBinding, name, type, value);
LEAT_WIRE_STRUCT(StoredOperation, name, arity, control, type);
LEAT_WIRE_STRUCT(StoredEffect, name, label, operations);
LEAT_WIRE_STRUCT(StoredTypeName, name, type);
LEAT_WIRE_STRUCT(Seed, store, scope, bindings, effects, type_names);

// Endings.
LEAT_WIRE_STRUCT(Gave, value);
LEAT_WIRE_STRUCT(Showed, value, type, text, size);
LEAT_WIRE_STRUCT(Refused, diagnostics);
LEAT_WIRE_STRUCT(Failed, failure);
LEAT_WIRE_STRUCT(Exited, status);
LEAT_WIRE_STRUCT(Signalled, signal);
LEAT_WIRE_EMPTY_STRUCT(Cancelled);
LEAT_WIRE_EMPTY_STRUCT(LostReader);

// Messages.
LEAT_WIRE_STRUCT(Hello, from_engine, version, build);
LEAT_WIRE_STRUCT(StreamPlan, framed, merged, captured, input_name, input_has_producers);
LEAT_WIRE_STRUCT(RunBlock, store, block, scope, streams, stage_depth);
LEAT_WIRE_STRUCT(Attach, seed);
LEAT_WIRE_STRUCT(RunUnit, name, source, check_only, shown_limit);
LEAT_WIRE_STRUCT(Input, bytes);
LEAT_WIRE_EMPTY_STRUCT(Cancel);
LEAT_WIRE_STRUCT(Answer, ticket, store, ending);
LEAT_WIRE_STRUCT(Output, is_errors, bytes);
LEAT_WIRE_STRUCT(Took, count);
LEAT_WIRE_STRUCT(Audited, event);
LEAT_WIRE_EMPTY_STRUCT(Alive);
LEAT_WIRE_STRUCT(Ask, ticket, topic, store, request, fork);
LEAT_WIRE_STRUCT(Finished, store, ending, fixings);
LEAT_WIRE_STRUCT(KeptValue, version, store, value);

namespace {

template <typename Item>
std::string text_of_item(const Item& item) {
  Writer writer;
  write_item(writer, item);
  return writer.take();
}

template <typename Item>
Item item_in_text(std::string_view text) {
  Item item;
  Reader::parse(text, [&](Reader& reader) { read_item(reader, item); });
  return item;
}

} // namespace

std::string encode(const Message& message) {
  return text_of_item(message);
}

Message decode(std::string_view body) {
  return item_in_text<Message>(body);
}

std::string encode_kept(const KeptValue& kept) {
  return text_of_item(kept);
}

KeptValue decode_kept(std::string_view text) {
  auto kept = item_in_text<KeptValue>(text);
  if (kept.version != KeptValue::latest_version) {
    throw Malformed("a value that another version wrote");
  }
  return kept;
}

} // namespace leat::wire
