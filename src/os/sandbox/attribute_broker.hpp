// Changes files' modes, owners and times for confined programs. Landlock does not see these calls
// and a seccomp filter cannot see which file they name, so the filter hands them here.
#pragma once

#include "os/descriptor.hpp"
#include "os/sandbox/rules.hpp"

namespace leat::os {

/// Answers the listener's calls until no process has its filter. It makes each change itself, on
/// the very file that it judged, so a program gains nothing by altering the path meanwhile.
void serve_attribute_changes(const Descriptor& listener, const RuleStack& rules);

} // namespace leat::os
