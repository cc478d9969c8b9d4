//! Builds a query that matches the selected nodes, and others that are annotated like them.

use treewright_base::TextRange;
use treewright_lint::FileContext;
use treewright_query::{MatchedNode, get_feature_value, get_node_label};
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind};

use crate::search::quoting::{quote_grew_relation, quote_grew_value, quote_tregex_label};

/// The maximum number of selected nodes that a query describes.
const MAX_NODE_COUNT: usize = 12;

/// Returns a query for the nodes in `selection`, or for the node at an empty selection. Only the
/// sentence in which the selection starts is used.
pub fn build_similar_query(context: FileContext<'_>, selection: TextRange) -> Option<String> {
    let document = &context.file.document;
    let block_index = document.block_index_at(selection.start as usize)?;
    let tree = document.build_annotation_tree(document.blocks().get(block_index)?);
    let offset = document.get_block_offset(block_index);
    let selection =
        TextRange::new(selection.start as usize - offset, selection.end as usize - offset);
    match tree.kind() {
        TreeKind::Phrases => {
            build_tregex_pattern(&tree, selection, &context.corpus.settings().skipped_labels)
        }
        TreeKind::Dependencies => build_grew_request(&tree, selection),
    }
}

/// Describes a leaf by its class and text, and a phrase by its selected children.
fn build_tregex_pattern(
    tree: &AnnotationTree<'_>,
    selection: TextRange,
    skipped_labels: &[String],
) -> Option<String> {
    let is_visible = |node: NodeId| {
        let names = [AttributeKind::Label, AttributeKind::Category, AttributeKind::Class];
        let mut names = names.into_iter().filter_map(|kind| tree.get_value(node, kind));
        !names.any(|name| skipped_labels.iter().any(|label| label == name))
    };
    let selected_nodes = collect_selected_nodes(tree, tree.nodes(), selection);
    let encloses_selection =
        |&node: &NodeId| tree.get_range(node).is_some_and(|range| range.contains_range(selection));
    let node = (selected_nodes.iter().copied().rfind(encloses_selection))
        .or(selected_nodes.first().copied())?;
    let description = describe_phrase_node(tree, node);
    if matches!(tree.get_kind(node), NodeKind::Word | NodeKind::EmptyElement) {
        let text = get_node_label(tree, MatchedNode { id: node, is_terminal: true });
        return Some(format!("{description}=node < {}", quote_tregex_label(&text)));
    }
    let mut children = collect_selected_nodes(tree, tree.get_children(node), selection);
    if children.is_empty() || selection.is_empty() {
        children = tree.get_children(node).to_vec();
    }
    children.retain(|&child| is_visible(child));
    children.truncate(MAX_NODE_COUNT);
    let siblings = (children.iter().enumerate().rev())
        .map(|(index, &child)| format!("{}=child{}", describe_phrase_node(tree, child), index + 1))
        .reduce(|following, sibling| format!("({sibling} $+ {following})"));
    let relation = siblings.map_or(String::new(), |siblings| format!(" < {siblings}"));
    Some(format!("{description}=node{relation}"))
}

/// Returns the description of the category of a phrase, or else of the whole label of `node`.
fn describe_phrase_node(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let label = get_node_label(tree, MatchedNode { id: node, is_terminal: false });
    let category = tree.get_value(node, AttributeKind::Category).filter(|category| {
        let suffix = label.strip_prefix(category);
        !category.is_empty()
            && category.chars().all(|next| next.is_ascii_alphabetic())
            && suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(['-', '=']))
    });
    match category {
        Some(category) => format!("@{category}"),
        None if label.is_empty() => "__".into(),
        None => quote_tregex_label(&label),
    }
}

/// Describes the classes, order and arcs of the selected words, or one word and its head.
fn build_grew_request(tree: &AnnotationTree<'_>, selection: TextRange) -> Option<String> {
    let mut words = collect_selected_nodes(tree, tree.words(), selection);
    words.truncate(MAX_NODE_COUNT);
    let is_single_word = words.len() == 1;
    if is_single_word {
        words.extend(tree.get_parent(words[0]).filter(|head| tree.words().contains(head)));
    }
    let class_feature = if tree.class_kind() == AttributeKind::Xpos { "xpos" } else { "upos" };
    let mut clauses = Vec::new();
    for (number, &word) in (1..).zip(&words) {
        let test = [class_feature, "form"].into_iter().find_map(|feature| {
            let value = get_feature_value(tree, word, feature)?;
            Some(format!("{feature}={}", quote_grew_value(&value)))
        });
        clauses.push(format!("W{number} [{}]", test.unwrap_or_default()));
    }
    for (number, &word) in (1..).zip(&words) {
        if let Some(arc) = tree.get_basic_arc(word)
            && let Some(head_index) = words.iter().position(|&head| head == arc.source)
        {
            let arrow = match arc.label {
                "" | "_" => "->".into(),
                label => format!("-[{}]->", quote_grew_relation(label)),
            };
            clauses.push(format!("e{number}: W{} {arrow} W{number}", head_index + 1));
        }
    }
    if !is_single_word {
        // Words that are adjacent in the query stay adjacent, unless an arc joins them.
        clauses.extend((1..).zip(words.windows(2)).map(|(number, pair)| {
            let has_arc = tree.get_parent(pair[0]) == Some(pair[1])
                || tree.get_parent(pair[1]) == Some(pair[0]);
            format!("W{number} {} W{}", if has_arc { "<<" } else { "<" }, number + 1)
        }));
    }
    (!clauses.is_empty()).then(|| format!("pattern {{ {} }}", clauses.join("; ")))
}

/// Returns those of `nodes` that overlap `selection`, or that touch it if it is empty.
fn collect_selected_nodes(
    tree: &AnnotationTree<'_>,
    nodes: &[NodeId],
    selection: TextRange,
) -> Vec<NodeId> {
    let overlaps_selection = |range: TextRange| match selection.is_empty() {
        true => range.contains_range(selection),
        false => range.start < selection.end && selection.start < range.end,
    };
    let is_selected = |&node: &NodeId| {
        tree.get_kind(node) != NodeKind::Sentence
            && tree.get_range(node).is_some_and(overlaps_selection)
    };
    nodes.iter().copied().filter(is_selected).collect()
}
