//! The schemas of the JSON output of `search`. Keys are in alphabetical order.

use std::collections::BTreeMap;

use serde::Serialize;
use treewright_ide::{get_node_text, join_leaves};
use treewright_query::{CountTable, MatchedNode};
use treewright_syntax::EdgeKind;

use crate::cli::search::excerpt::{get_display_label, locate_node};
use crate::cli::search::searched_files::{MatchContext, SearchTotals};

#[derive(Serialize)]
pub struct JsonMatches {
    #[serde(rename = "count")]
    match_count: usize,
    #[serde(rename = "matches")]
    matches: Vec<JsonMatch>,
    #[serde(rename = "sentences")]
    sentence_count: usize,
}

#[derive(Serialize)]
pub struct JsonMatch {
    #[serde(rename = "column")]
    column: usize,
    #[serde(rename = "edges")]
    edges: BTreeMap<String, JsonEdge>,
    #[serde(rename = "file")]
    path: String,
    #[serde(rename = "line")]
    line: usize,
    #[serde(rename = "nodes")]
    nodes: BTreeMap<String, JsonNode>,
    #[serde(rename = "sentence")]
    sentence: String,
    #[serde(rename = "sentence_id")]
    sentence_id: Option<String>,
    #[serde(rename = "variables")]
    variables: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct JsonNode {
    #[serde(rename = "column")]
    column: usize,
    #[serde(rename = "label")]
    label: String,
    #[serde(rename = "line")]
    line: usize,
    #[serde(rename = "text")]
    text: String,
}

#[derive(Serialize)]
struct JsonEdge {
    #[serde(rename = "enhanced")]
    is_enhanced: bool,
    #[serde(rename = "label")]
    label: String,
}

#[derive(Serialize)]
pub struct JsonTable<'a> {
    #[serde(rename = "count")]
    match_count: usize,
    #[serde(rename = "keys")]
    keys: &'a [String],
    #[serde(rename = "rows")]
    rows: Vec<JsonRow<'a>>,
    #[serde(rename = "sentences")]
    sentence_count: usize,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    #[serde(rename = "count")]
    match_count: usize,
    #[serde(rename = "values")]
    values: &'a [Option<String>],
}

impl JsonMatches {
    pub fn new(
        SearchTotals { match_count, sentence_count }: SearchTotals,
        matches: Vec<JsonMatch>,
    ) -> Self {
        Self { match_count, matches, sentence_count }
    }
}

impl JsonMatch {
    pub fn new(context: &MatchContext) -> Self {
        let MatchContext { tree, found, .. } = *context;
        let convert_node = |node: MatchedNode| {
            let location = locate_node(context, node);
            let (label, text) = (get_display_label(tree, node), get_node_text(tree, node.id));
            JsonNode { column: location.column, label, line: location.line, text }
        };
        let edges = found.iter_edges().map(|(name, edge)| {
            (
                name.into(),
                JsonEdge {
                    is_enhanced: edge.kind == EdgeKind::Enhanced,
                    label: edge.label.clone(),
                },
            )
        });
        let location = locate_node(context, found.root());
        Self {
            column: location.column,
            edges: edges.collect(),
            path: location.display_path,
            line: location.line,
            nodes: found
                .iter_nodes()
                .map(|(name, node)| (name.into(), convert_node(node)))
                .collect(),
            sentence: join_leaves(tree, tree.words()),
            sentence_id: tree.find_sentence_id().map(|id| id.value.into()),
            variables: found
                .iter_variables()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        }
    }
}

impl<'a> JsonTable<'a> {
    pub fn new(
        SearchTotals { match_count, sentence_count }: SearchTotals,
        keys: &'a [String],
        table: &'a CountTable,
    ) -> Self {
        let rows = table
            .collect_rows()
            .into_iter()
            .map(|(values, match_count)| JsonRow { match_count, values });
        Self { match_count, keys, rows: rows.collect(), sentence_count }
    }
}
