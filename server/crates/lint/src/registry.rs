//! The list of the built-in checks.

use treewright_base::{Code, Symbol};

use crate::check::LintDescriptor;
use crate::checks;

/// The descriptor of every built-in check, in the order of the manual.
pub const BUILTIN_LINTS: &[LintDescriptor] = &[
    checks::syntax::DESCRIPTOR,
    checks::illegal_action::DESCRIPTOR,
    checks::unfinished::DESCRIPTOR,
    checks::withheld_text::DESCRIPTOR,
    checks::inconsistent_deps::DESCRIPTOR,
    checks::open_choice::DESCRIPTOR,
    checks::contradiction::DESCRIPTOR,
    checks::contradiction::morphology::DESCRIPTOR,
    checks::rare_label::DESCRIPTOR,
    checks::undeclared_label::DESCRIPTOR,
    checks::coindexation::DESCRIPTOR,
    checks::unpaired_split::DESCRIPTOR,
    checks::sentence_id::DESCRIPTOR,
    checks::duplicate_sentence::DESCRIPTOR,
    checks::inconsistent_value::DESCRIPTOR,
    checks::unlikely::DESCRIPTOR,
    checks::unknown_name::DESCRIPTOR,
    checks::unused_waiver::DESCRIPTOR,
    checks::ud::DESCRIPTOR,
];

/// Returns the descriptor of the code called `code_name`.
pub fn find_descriptor(code_name: &str) -> Option<&'static LintDescriptor> {
    BUILTIN_LINTS
        .iter()
        .chain(checks::ud::TEST_DESCRIPTORS)
        .find(|descriptor| descriptor.code.name() == code_name)
}

/// Returns whether a waiver can hide a finding with `code`. This holds for any code that is not
/// built in.
pub fn is_waivable(code: Code) -> bool {
    find_descriptor(code.name()).is_none_or(|descriptor| descriptor.is_waivable)
}

/// Returns the code called `code_name`, which the settings may define, unless it cannot be waived.
pub fn parse_waivable_code(code_name: &str) -> Option<Code> {
    Some(Code::new(Symbol::new(code_name).as_str())).filter(|&code| is_waivable(code))
}
