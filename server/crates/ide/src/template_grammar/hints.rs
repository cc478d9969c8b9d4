//! Inlay hints for the examples of a grammar file.

use treewright_base::{FileId, TextRange};
use treewright_deterministic::{DeterministicModel, Example, TemplateGrammar};
use treewright_render::Drawing;

use crate::hints::{HintSettings, InlayHint, MAX_TREE_COLUMNS};
use crate::template_grammar::examples::{
    NetworkParse, build_annotation_tree, iter_examples, parse_with_network,
};

/// Returns a hint with the strength and the tree of each example that ends within `range` of
/// `file`. There are no hints without a `model`.
pub fn compute_inlay_hints(
    grammar: &TemplateGrammar,
    file: FileId,
    range: TextRange,
    model: Option<&DeterministicModel>,
    settings: HintSettings,
) -> Vec<InlayHint> {
    let Some(model) = model.filter(|_| settings.sentence) else { return Vec::new() };
    let build_hint = |example: &Example| {
        let NetworkParse { parse, sign, explanation } = parse_with_network(model, &example.words);
        let tree_line = Drawing::new(&build_annotation_tree(&parse)).render_line(MAX_TREE_COLUMNS);
        InlayHint {
            offset: example.location.range.end as usize,
            text: format!("{sign} strength {:.1} {tree_line}", parse.strength()),
            tooltip: Some(explanation),
        }
    };
    iter_examples(grammar, file)
        .filter(|example| range.contains_inclusive(example.location.range.end as usize))
        .map(build_hint)
        .collect()
}
