//! Finds the example sentences of a grammar file, and compares their two parses.

use treewright_base::{FileId, format_quantity};
use treewright_deterministic::{DeterministicModel, DeterministicParse, Example, TemplateGrammar};
use treewright_syntax::{AnnotationTree, AttributeKind, Word};

/// The heading of a tree that the templates derive without the network.
pub(super) const SYMBOLIC_PARSE_HEADING: &str = "By the templates";

/// The note on that tree while there is no model.
pub(super) const UNTRAINED_NOTE: &str = "The network's tree will appear here once it is trained.";

/// The network's parse of an example, compared with the symbolic parse.
pub(super) struct NetworkParse {
    pub parse: DeterministicParse,
    /// One character for the outcome of the comparison.
    pub sign: char,
    /// A sentence that explains `sign`.
    pub explanation: String,
}

impl NetworkParse {
    /// Returns a heading with the strength of the parse.
    pub fn format_heading(&self) -> String {
        format!("Strength {:.1}", self.parse.strength())
    }
}

/// Returns the examples of `grammar` that `file` defines.
pub(super) fn iter_examples(
    grammar: &TemplateGrammar,
    file: FileId,
) -> impl Iterator<Item = &Example> {
    grammar.examples().iter().filter(move |example| example.location.file == file)
}

/// Returns the example that contains `offset` of `file`.
pub(super) fn find_example_at(
    grammar: &TemplateGrammar,
    file: FileId,
    offset: usize,
) -> Option<&Example> {
    iter_examples(grammar, file).find(|example| example.location.range.contains_inclusive(offset))
}

/// Parses `words` with `model`, and compares the result with the symbolic parse by its grammar.
pub(super) fn parse_with_network(model: &DeterministicModel, words: &[Word]) -> NetworkParse {
    let parse = model.parse(words);
    let symbolic_parse = model.grammar().parse_symbolically(words);
    let (sign, explanation) = match (parse.failure, symbolic_parse.failure) {
        (Some(failure), _) => {
            let steps = format_quantity(parse.steps.len(), "step");
            ('✗', format!("Unfinished after {steps}: {failure}."))
        }
        (None, Some(failure)) => {
            let step_number =
                symbolic_parse.steps.len() + usize::from(failure.is_selection_failure());
            ('→', format!("The templates alone halt at step {step_number}: {failure}."))
        }
        (None, None) if parse.structure == symbolic_parse.structure => {
            ('✓', "The templates alone give this tree too.".into())
        }
        (None, None) => ('≠', "The templates alone give another tree.".into()),
    };
    NetworkParse { parse, sign, explanation }
}

pub(super) fn build_annotation_tree(parse: &DeterministicParse) -> AnnotationTree<'static> {
    AnnotationTree::from_analysis(
        &parse.structure.leaves,
        &parse.structure.tree,
        AttributeKind::Class,
    )
}
