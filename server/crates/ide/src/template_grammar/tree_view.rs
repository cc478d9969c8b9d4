//! The tree view of an example of a grammar file.

use treewright_base::{FileId, TextRange, TokenRange};
use treewright_deterministic::{DeterministicModel, DeterministicParse, Example, TemplateGrammar};
use treewright_lint::messages::quote_words;
use treewright_render::{Drawing, Element, Focus};

use crate::rendered_tree::{MAX_WORDS, RenderedTree};
use crate::template_grammar::examples::{
    SYMBOLIC_PARSE_HEADING, UNTRAINED_NOTE, build_annotation_tree, find_example_at,
    parse_with_network,
};
use crate::tree_view::TreeView;

/// Returns the symbolic tree and the network's tree for the example at `offset` of `file`. They
/// have no steps.
pub fn compute_tree_view(
    grammar: &TemplateGrammar,
    file: FileId,
    offset: usize,
    model: Option<&DeterministicModel>,
) -> Option<TreeView> {
    let example = find_example_at(grammar, file, offset)
        .filter(|example| example.words.len() <= MAX_WORDS)?;
    let parsed = model.map(|model| {
        let network_parse = parse_with_network(model, &example.words);
        let heading = network_parse.format_heading();
        render_parse(example, &network_parse.parse, offset, heading, network_parse.explanation)
    });
    let symbolic_parse = grammar.parse_symbolically(&example.words);
    let note = if parsed.is_some() { "" } else { UNTRAINED_NOTE };
    let annotated =
        render_parse(example, &symbolic_parse, offset, SYMBOLIC_PARSE_HEADING.into(), note.into());
    Some(TreeView {
        range: example.location.range,
        title: quote_words(&example.words),
        annotated,
        parsed,
        editable: None,
        errors: Vec::new(),
        contradictions: Vec::new(),
    })
}

/// Renders `parse` of `example`, with the focus on the word at `offset`.
fn render_parse(
    example: &Example,
    parse: &DeterministicParse,
    offset: usize,
    heading: String,
    note: String,
) -> RenderedTree {
    let positions = &parse.structure.word_indices;
    let tree = build_annotation_tree(parse);
    let find_range = |leaves: TokenRange| {
        let word_indices = positions[leaves.to_range()].iter().flatten();
        word_indices.map(|&index| example.words[index].range).reduce(TextRange::cover)
    };
    let focused_leaf = (0..positions.len()).find(|&leaf| {
        find_range(TokenRange::new(leaf, leaf + 1))
            .is_some_and(|range| range.contains_inclusive(offset))
    });
    // An element that the parser inserted has no words, and gets the range of the whole example.
    let get_range = |element: &Element| {
        find_range(tree.get_tokens(element.id)).unwrap_or(example.location.range)
    };
    let focus = focused_leaf.map(Focus::Word);
    let rendered =
        RenderedTree::new(example.location.file, heading, Drawing::new(&tree), focus, get_range);
    RenderedTree { note, ..rendered }
}
