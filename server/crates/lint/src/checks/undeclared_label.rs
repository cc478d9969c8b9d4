//! The `undeclared-label` check: a name that the closed sets of the `[labels]` setting lack.

use treewright_base::{Code, Finding, Fix, Severity, Symbol, TextEdit, TextRange};
use treewright_syntax::Name;
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};
use crate::messages::format_symbol;

/// The code for a class, phrase label, function tag or relation that is not declared.
pub const CODE: Code = Code::new("undeclared-label");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Error,
    manual_page: include_str!("../manual/undeclared-label.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(UndeclaredLabelLint)),
};

/// The maximum edit distance from an undeclared name to the one that its fix writes.
const MAX_FIX_DISTANCE: usize = 2;

#[derive(Debug)]
struct UndeclaredLabelLint;

impl SentenceLint for UndeclaredLabelLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        let labels = &context.corpus.settings().labels;
        if labels.is_empty() {
            return;
        }
        context.block.visit_names(context.format(), |name, location| {
            let Some((key, declared_names)) = labels.find_set(name.kind) else { return };
            if declared_names.iter().any(|declared| Symbol::new(declared) == name.text) {
                return;
            }
            let Some(range) = location.find_range(context.annotation_tree()) else { return };
            let message = format!(
                "The {} `{}` is not in `labels.{key}` of the settings.",
                name.kind.display_name(),
                format_symbol(name.text)
            );
            let fixes = Vec::from_iter(build_fix(context, name, range, declared_names));
            findings.push(Finding {
                fixes,
                ..DESCRIPTOR.build_finding(context.file.id, range, &message)
            });
        });
    }
}

/// Returns the fix that replaces `name` at `range` with the most similar of `declared_names`.
fn build_fix(
    context: &SentenceContext<'_>,
    name: Name,
    range: TextRange,
    declared_names: &[String],
) -> Option<Fix> {
    let text = name.text.as_str().to_lowercase();
    let measure_distance =
        |declared: &String| strsim::osa_distance(&text, &declared.to_lowercase());
    let nearest = declared_names.iter().min_by_key(|declared| measure_distance(declared))?;
    if measure_distance(nearest) > MAX_FIX_DISTANCE.min(text.chars().count() / 2) {
        return None;
    }
    let replacement = Name { text: Symbol::new(nearest), ..name };
    Some(Fix {
        title: format!("Change it to `{}`", format_symbol(replacement.text)),
        edits: vec![TextEdit::replace_range(range, replacement.serialize(context.format())?)],
        preserves_analysis: false,
    })
}
