// Hints for the mistakes that people bring from other shells and languages.
#pragma once

#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"

#include <string>

namespace leat::check {

/// Whether a common program has the builtin's name.
bool hides_program(const program::BuiltinSignature& builtin);

/// How a builtin that is often miswritten is called, or nothing.
std::string_view usual_form(const program::BuiltinSignature& builtin);

/// For a program's name: the library name that may have been meant, or nothing.
std::string library_advice(const Body& body, SyntaxId head);

/// For a refused call of a builtin: what was probably meant, or nothing.
std::string builtin_advice(Body& body, const program::BuiltinSignature& builtin,
                           const BuiltinType& type, const Call& call);

/// For a word that would be an operator elsewhere: where it works, or nothing.
std::string operator_advice(const Body& body, SyntaxId word);

} // namespace leat::check
