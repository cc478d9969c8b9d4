//! Formats a match as the words of its sentence, with the named nodes in brackets.

use treewright_ide::{Excerpt, Mark, find_matched_range, get_node_text};
use treewright_query::{MatchedNode, get_node_label};
use treewright_syntax::{AnnotationTree, TreeKind};

use crate::cli::location::SourceLocation;
use crate::cli::search::searched_files::MatchContext;
use crate::sanitize::sanitize_line;

/// The number of words that a concise excerpt keeps on each side of the marked ones.
const CONTEXT_LENGTH: usize = 5;

/// The escape sequences around a marked node: bold cyan, and reset.
const MARK_STYLE: (&str, &str) = ("\x1b[1;36m", "\x1b[0m");

/// Returns the location and the ID of the sentence, its excerpt, and a line for each bound name.
pub fn format_full_match(context: &MatchContext) -> String {
    let MatchContext { tree, found, .. } = *context;
    let id = tree.find_sentence_id().map_or(String::new(), |id| format!("  {}", id.value));
    let header = sanitize_line(&format!("{}{id}", locate_node(context, found.root())));
    let nodes = found.iter_nodes().map(|(name, node)| {
        format!(
            "{name}: {}",
            [get_display_label(tree, node), get_node_text(tree, node.id)].join(" ").trim()
        )
    });
    let edges = found.iter_edges().map(|(name, edge)| format!("{name}: {}", edge.label));
    let variables = found.iter_variables().map(|(name, value)| format!("{name}: {value}"));
    let bindings: String = nodes
        .chain(edges)
        .chain(variables)
        .map(|line| format!("    {}\n", sanitize_line(&line)))
        .collect();
    format!("{header}\n  {}\n{bindings}", format_excerpt(context, usize::MAX))
}

/// Returns one line with the location and the words around the match.
pub fn format_concise_match(context: &MatchContext) -> String {
    let location = locate_node(context, context.found.root());
    format!("{}: {}", sanitize_line(&location.to_string()), format_excerpt(context, CONTEXT_LENGTH))
}

/// Returns the location of `node`. That of the sentence node is the location of the first word.
pub fn locate_node<'a>(context: &MatchContext<'a, '_>, node: MatchedNode) -> SourceLocation<'a> {
    context.file.locate_range(context.block_index, find_matched_range(context.tree, node))
}

/// Returns the label of a node in phrase structure, or the class of a word in a dependency tree.
pub fn get_display_label(tree: &AnnotationTree, node: MatchedNode) -> String {
    match tree.kind() {
        _ if node.is_terminal => String::new(),
        TreeKind::Phrases => get_node_label(tree, node).into(),
        TreeKind::Dependencies => tree.get_value(node.id, tree.class_kind()).unwrap_or("").into(),
    }
}

/// Returns the leaves of the sentence with the root and the named nodes marked, and at most
/// `context_length` leaves before the first mark and after the last.
fn format_excerpt(context: &MatchContext, context_length: usize) -> String {
    let Excerpt { leaves, marks } = Excerpt::new(context.tree, context.found);
    let mut words = Vec::from_iter(leaves.iter().map(|leaf| sanitize_line(leaf)));
    let (style, reset) = MARK_STYLE;
    for Mark { name, leaves, .. } in marks.iter().rev() {
        let separator = if name.is_empty() { "" } else { ": " };
        words[leaves.start]
            .insert_str(0, &format!("{style}[{}{separator}{reset}", sanitize_line(name)));
        words[leaves.end - 1] += &format!("{style}]{reset}");
    }
    let start = marks
        .iter()
        .map(|mark| mark.leaves.start)
        .min()
        .unwrap_or(0)
        .saturating_sub(context_length);
    let end = marks.iter().map(|mark| mark.leaves.end).max().unwrap_or(words.len());
    let end = end.saturating_add(context_length).min(words.len());
    let (prefix, suffix) =
        (if start > 0 { "… " } else { "" }, if end < words.len() { " …" } else { "" });
    format!("{prefix}{}{suffix}", words[start..end].join(" "))
}
