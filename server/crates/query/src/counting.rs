//! Counts matches by the values of keys such as `X.upos`, `e.label` and `file`.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId};

use crate::binding::{Match, MatchedEdge, MatchedNode};
use crate::grew::edge_label::get_edge_feature;
use crate::grew::feature::get_feature_value;
use crate::language::Language;
use crate::query::Query;
use crate::tregex::label::{get_basic_category, get_node_label};
use crate::value_pattern::normalize_value;

/// A function from a match to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CountKey(KeyKind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum KeyKind {
    File,
    Metadata(String),
    Variable(String),
    /// The name of a node and one of its attributes.
    Node(Language, String, String),
    /// The name of an edge and one of its features.
    Edge(String, String),
}

/// The error of a key that refers to no name of the query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the query binds no name `{0}`; a key is `file`, `meta.KEY`, or a name from the query with an \
     optional attribute, such as `X.upos`, `e.label` or `np.category`"
)]
pub struct CountKeyError(String);

/// The number of matches for each combination of values. An undefined value is `None`.
#[derive(Clone, Debug, Default)]
pub struct CountTable(FxHashMap<Vec<Option<String>>, usize>);

impl CountKey {
    /// Parses the key `text` for the matches of `query`.
    pub fn parse(text: &str, query: &Query) -> Result<Self, CountKeyError> {
        let (names, language) = (query.names(), query.language());
        let default_attribute = if language == Language::Tregex { "label" } else { "form" };
        let (name, attribute) =
            text.split_once('.').map_or((text, None), |(name, attribute)| (name, Some(attribute)));
        Ok(Self(if names.iter_variables().any(|variable| variable == text) {
            KeyKind::Variable(text.into())
        } else if names.iter_nodes().any(|node| node == name) {
            KeyKind::Node(language, name.into(), attribute.unwrap_or(default_attribute).into())
        } else if names.iter_edges().any(|edge| edge == name) {
            KeyKind::Edge(name.into(), attribute.unwrap_or("label").into())
        } else {
            match (name, attribute) {
                ("file", None) => KeyKind::File,
                ("meta", Some(key)) => KeyKind::Metadata(key.into()),
                _ => return Err(CountKeyError(name.into())),
            }
        }))
    }

    /// Returns the value for `found`, a match in `tree`, which is in the file `file_name`.
    pub fn get_value(
        &self,
        tree: &AnnotationTree<'_>,
        found: &Match,
        file_name: &str,
    ) -> Option<String> {
        match &self.0 {
            KeyKind::File => Some(file_name.into()),
            KeyKind::Metadata(key) => {
                let comment =
                    tree.find_attribute(NodeId::SENTENCE, AttributeKind::Metadata, key)?;
                Some(normalize_value(comment.value).into())
            }
            KeyKind::Variable(name) => found.get_variable(name).map(String::from),
            KeyKind::Node(Language::Tregex, name, attribute) => {
                get_phrase_value(tree, found.get_node(name)?, attribute)
            }
            KeyKind::Node(Language::Grew, name, feature) => {
                get_feature_value(tree, found.get_node(name)?.id, feature).map(Cow::into_owned)
            }
            KeyKind::Edge(name, feature) => get_edge_value(tree, found.get_edge(name)?, feature),
        }
    }
}

impl CountTable {
    /// Counts one match, which has `values` for the keys.
    pub fn add_match(&mut self, values: Vec<Option<String>>) {
        *self.0.entry(values).or_default() += 1;
    }

    /// Adds the counts of `other`.
    pub fn add_table(&mut self, other: Self) {
        for (values, count) in other.0 {
            *self.0.entry(values).or_default() += count;
        }
    }

    /// Returns the number of matches that have `values`.
    pub fn get_count(&self, values: &[Option<String>]) -> usize {
        self.0.get(values).copied().unwrap_or(0)
    }

    /// Returns each combination of values with its count, the most frequent first.
    pub fn collect_rows(&self) -> Vec<(&[Option<String>], usize)> {
        sort_by_frequency(self.0.iter().map(|(values, &count)| (values.as_slice(), count)))
    }

    /// Returns each value of the key at `key_index` with its count, the most frequent first.
    pub fn collect_totals(&self, key_index: usize) -> Vec<(&Option<String>, usize)> {
        let mut totals = FxHashMap::default();
        for (values, count) in &self.0 {
            *totals.entry(&values[key_index]).or_default() += count;
        }
        sort_by_frequency(totals)
    }
}

fn sort_by_frequency<T: Ord + Copy>(
    entries: impl IntoIterator<Item = (T, usize)>,
) -> Vec<(T, usize)> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_unstable_by_key(|&(value, count)| (Reverse(count), value));
    entries
}

/// Returns the `label` or `category` of `node`, or else `attribute` of each word that it covers.
fn get_phrase_value(
    tree: &AnnotationTree<'_>,
    node: MatchedNode,
    attribute: &str,
) -> Option<String> {
    match attribute {
        "label" => Some(get_node_label(tree, node).into()),
        "category" => Some(get_basic_category(&get_node_label(tree, node)).into()),
        _ => {
            let feature = if attribute == "class" { "upos" } else { attribute };
            let words = tree.words()[tree.get_tokens(node.id).to_range()].iter();
            let values: Vec<_> =
                words.filter_map(|&word| get_feature_value(tree, word, feature)).collect();
            (!values.is_empty()).then(|| values.join(" "))
        }
    }
}

fn get_edge_value(tree: &AnnotationTree<'_>, edge: &MatchedEdge, feature: &str) -> Option<String> {
    let get_position =
        |node| if node == NodeId::SENTENCE { 0 } else { i64::from(tree.get_tokens(node).end) };
    let delta = get_position(edge.target) - get_position(edge.source);
    match feature {
        "delta" => Some(delta.to_string()),
        "length" => Some(delta.abs().to_string()),
        _ => Some(normalize_value(&get_edge_feature(edge.kind, &edge.label, feature)?).into()),
    }
}
