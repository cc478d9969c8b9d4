//! `treewright/search`, `treewright/similarQuery`, and the command that returns locations.

use ropey::Rope;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Error;
use tower_lsp::lsp_types::Location;
use treewright_base::TextRange;
use treewright_ide::{
    self as ide, MAX_REFERENCES, Mark, SearchFailure, SearchRequest, build_similar_query,
    search_workspace,
};
use treewright_query::CountTable;

use crate::lsp::protocol::errors::{build_cancellation_error, build_request_failed_error};
use crate::lsp::protocol::search::{
    CountRow, CrossTable, CrossTableRow, QueryFailure, SearchHit, SearchMark, SearchParams,
    SearchProgress, SearchResult,
};
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;
use crate::lsp::workers::request_pool::PendingResponse;

/// The numbers of hits at which a search sends its progress.
const PROGRESS_HIT_COUNTS: [usize; 3] = [1, 8, 32];

/// The maximum number of values of the second key in a cross table.
const MAX_COLUMN_COUNT: usize = 50;

pub fn handle_search(session: &mut Session, params: SearchParams) -> PendingResponse<SearchResult> {
    session.spawn_request(move |state, cancellation| {
        let request = SearchRequest {
            query: &params.query,
            enhanced: params.enhanced,
            count_keys: &params.count_by,
            max_hit_count: params.limit,
        };
        let send_progress = |hits: &[ide::SearchHit]| {
            if let Some(search_id) = params.search_id
                && PROGRESS_HIT_COUNTS.contains(&hits.len())
            {
                let hits = convert_hits(state, hits);
                state.client.send_search_progress(SearchProgress { search_id, hits });
            }
        };
        let build_failure = |message, range| SearchResult {
            error: Some(build_query_failure(state, &params.query, message, range)),
            ..SearchResult::default()
        };
        let results = match search_workspace(&state.workspace, request, cancellation, send_progress)
        {
            Ok(results) => results,
            Err(SearchFailure::Cancelled(cause)) => return Err(build_cancellation_error(cause)),
            Err(SearchFailure::Query(error)) => {
                return Ok(build_failure(error.message, Some(error.range)));
            }
            Err(failure) => return Ok(build_failure(failure.to_string(), None)),
        };
        let rows = results.counts.collect_rows();
        Ok(SearchResult {
            hits: convert_hits(state, &results.hits),
            match_count: results.match_count,
            sentence_count: results.sentence_count,
            counts: (rows.iter().take(params.limit))
                .map(|&(values, count)| CountRow { values: values.to_vec(), count })
                .collect(),
            omitted_row_count: rows.len().saturating_sub(params.limit),
            cross_table: (params.count_by.len() == 2)
                .then(|| build_cross_table(&results.counts, params.limit)),
            error: None,
        })
    })
}

/// Returns the locations of the matches of the query in the first of `arguments`.
pub fn execute_search(
    session: &mut Session,
    arguments: &[Value],
) -> PendingResponse<Option<Value>> {
    let Some(query) = arguments.first().and_then(Value::as_str).map(String::from) else {
        let error = Error::invalid_params("the first argument must be a query");
        return PendingResponse::from_result(Err(error));
    };
    session.spawn_request(move |state, cancellation| {
        let request = SearchRequest {
            query: &query,
            enhanced: false,
            count_keys: &[],
            max_hit_count: MAX_REFERENCES,
        };
        let results = search_workspace(&state.workspace, request, cancellation, |_| {})
            .map_err(|failure| build_request_failed_error(&format!("Cannot search: {failure}.")))?;
        let (hit_count, match_count) = (results.hits.len(), results.match_count);
        if hit_count < match_count {
            let message = format!("Showing the first {hit_count} of {match_count} matches.");
            state.client.show_information(message);
        }
        let locations = (results.hits.iter())
            .filter_map(|hit| state.get_location(hit.location.file, hit.location.range));
        Ok(Some(json!(Vec::from_iter(locations))))
    })
}

pub fn handle_similar_query(session: &mut Session, selection: Location) -> Option<String> {
    let (context, converter) = session.state.find_corpus_file(&selection.uri)?;
    build_similar_query(context, converter.to_text_range(selection.range))
}

/// Returns the failure with `message` at `range` of `text`, which is a query or a script.
pub fn build_query_failure(
    state: &WorkspaceState,
    text: &str,
    message: String,
    range: Option<TextRange>,
) -> QueryFailure {
    let text = Rope::from(text);
    let range = range.map(|range| state.create_converter(&text, true).to_lsp_range(range));
    QueryFailure { message, range }
}

/// Returns at most `max_row_count` rows of `table`, which has two keys.
fn build_cross_table(table: &CountTable, max_row_count: usize) -> CrossTable {
    let [row_totals, column_totals] = [0, 1].map(|key_index| table.collect_totals(key_index));
    let columns = Vec::from_iter(
        column_totals.iter().take(MAX_COLUMN_COUNT).map(|&(value, _)| value.clone()),
    );
    let build_row = |&(value, total): &(&Option<String>, usize)| {
        let get_count = |column: &Option<String>| table.get_count(&[value.clone(), column.clone()]);
        CrossTableRow {
            value: value.clone(),
            counts: columns.iter().map(get_count).collect(),
            total,
        }
    };
    CrossTable {
        rows: row_totals.iter().take(max_row_count).map(build_row).collect(),
        omitted_row_count: row_totals.len().saturating_sub(max_row_count),
        omitted_column_count: column_totals.len() - columns.len(),
        columns,
    }
}

fn convert_hits(state: &WorkspaceState, hits: &[ide::SearchHit]) -> Vec<SearchHit> {
    let convert_mark = |Mark { name, node, leaves }: &Mark| SearchMark {
        name: name.clone(),
        id: node.index(),
        start: leaves.start,
        end: leaves.end,
    };
    let convert_hit = |hit: &ide::SearchHit| {
        Some(SearchHit {
            location: state.get_location(hit.location.file, hit.location.range)?,
            file_name: state.format_file_name(hit.location.file),
            sentence_id: hit.sentence_id.clone(),
            leaves: hit.excerpt.leaves.clone(),
            marks: hit.excerpt.marks.iter().map(convert_mark).collect(),
        })
    };
    hits.iter().filter_map(convert_hit).collect()
}
