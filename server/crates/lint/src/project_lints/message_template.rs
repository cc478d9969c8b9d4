//! The message of a project lint, whose placeholders are filled from a match.

use treewright_base::TextRange;
use treewright_query::{Match, Names, QueryError, get_feature_value, get_node_label};
use treewright_syntax::{AnnotationTree, TreeKind};

use crate::messages::format_text;
use crate::sentence_edit::change::quote_node;

/// The text of a placeholder that has no value in a match.
const MISSING_VALUE: &str = "_";

#[derive(Debug)]
pub(crate) struct MessageTemplate(Vec<Piece>);

#[derive(Debug)]
enum Piece {
    Text(String),
    /// `{name}`: the quoted words of a node, after its label if it has one.
    Node(String),
    /// `{name.feature}`
    Feature {
        node: String,
        feature: String,
    },
    /// `{e}` or `{e.label}`
    Relation(String),
    Variable(String),
}

impl MessageTemplate {
    /// Parses `text` for a query that binds `names`. `{{` and `}}` are literal braces.
    pub fn parse(text: &str, names: &Names) -> Result<Self, QueryError> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((literal, after)) = rest.split_once('{') {
            pieces.push(Piece::Text(literal.replace("}}", "}")));
            let start = text.len() - after.len() - 1;
            if let Some(after) = after.strip_prefix('{') {
                pieces.push(Piece::Text("{".into()));
                rest = after;
                continue;
            }
            let (placeholder, after) = after.split_once('}').ok_or_else(|| {
                QueryError::new(TextRange::new(start, start + 1), "the closing `}` is missing")
            })?;
            pieces.push(resolve_placeholder(placeholder, names).ok_or_else(|| {
                let range = TextRange::new(start, text.len() - after.len());
                QueryError::new(range, format!("the query binds nothing named `{placeholder}`"))
            })?);
            rest = after;
        }
        pieces.push(Piece::Text(rest.replace("}}", "}")));
        Ok(Self(pieces))
    }

    /// Returns the message for `found`, a match in `tree`.
    pub fn format_match(&self, tree: &AnnotationTree<'_>, found: &Match) -> String {
        let format_value = |value: &str| format_text(value).to_string();
        let format_piece = |piece: &Piece| match piece {
            Piece::Text(text) => Some(text.clone()),
            Piece::Node(name) => {
                let node = found.get_node(name)?;
                let label = format_value(&get_node_label(tree, node));
                Some(match tree.kind() {
                    TreeKind::Phrases if tree.get_tokens(node.id).is_empty() => label,
                    TreeKind::Phrases if !node.is_terminal => {
                        format!("{label} {}", quote_node(tree, node.id))
                    }
                    _ => quote_node(tree, node.id),
                })
            }
            Piece::Feature { node, feature } => {
                let node = found.get_node(node)?;
                Some(format_value(&match (tree.kind(), feature.as_str()) {
                    (TreeKind::Phrases, "label") => get_node_label(tree, node),
                    _ => get_feature_value(tree, node.id, feature)?,
                }))
            }
            Piece::Relation(name) => Some(format_value(&found.get_edge(name)?.label)),
            Piece::Variable(name) => found.get_variable(name).map(format_value),
        };
        self.0.iter().map(|piece| format_piece(piece).unwrap_or(MISSING_VALUE.into())).collect()
    }
}

fn resolve_placeholder(placeholder: &str, names: &Names) -> Option<Piece> {
    let is_node = |name| names.iter_nodes().any(|other| other == name);
    let edge_name = placeholder.strip_suffix(".label").unwrap_or(placeholder);
    if is_node(placeholder) {
        Some(Piece::Node(placeholder.into()))
    } else if names.iter_edges().any(|name| name == edge_name) {
        Some(Piece::Relation(edge_name.into()))
    } else if names.iter_variables().any(|name| name == placeholder) {
        Some(Piece::Variable(placeholder.into()))
    } else {
        let (node, feature) = placeholder.split_once('.').filter(|&(node, _)| is_node(node))?;
        Some(Piece::Feature { node: node.into(), feature: feature.into() })
    }
}
