//! The `illegal-action` check: the first action of a sentence that the parser cannot take.

use treewright_base::{Code, Finding, Severity};
use treewright_syntax::Format;
use treewright_transition::DerivationStatus;
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};
use crate::messages::{MAX_STACK_ITEMS, describe_action, format_stack};

/// The code for an action that the parser cannot take.
pub const CODE: Code = Code::ILLEGAL_ACTION;

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Error,
    manual_page: include_str!("../manual/illegal-action.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(IllegalActionLint)),
};

#[derive(Debug)]
struct IllegalActionLint;

impl SentenceLint for IllegalActionLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        let derivation = context.derivation();
        let DerivationStatus::Illegal(step, error) = derivation.status() else { return };
        let step_index = derivation.steps().len();
        let state = derivation.last_state();
        let message = if context.format() == Format::Wca {
            let action = describe_action(context, step_index, step.action);
            if state.depth() == 0 {
                format!("{action} {error}.")
            } else {
                let stack = format_stack(derivation.arena(), state, MAX_STACK_ITEMS);
                format!("{action} {error}. The stack holds ({stack}).")
            }
        } else {
            format!("Building this tree {error}.")
        };
        let range = context.get_step_range(step_index, None);
        findings.push(DESCRIPTOR.build_finding(context.file.id, range, &message));
    }
}
