//! Runs the tests on one block. Each stage needs the previous ones to pass, so that one malformed
//! row does not fail every later test.

use treewright_base::TextRange;
use treewright_syntax::{Block, Document, SyntaxErrorKind};

use super::catalog::Test;
use super::columns::check_columns;
use super::enhanced::{check_deps, check_graph, has_enhancement};
use super::expressions::check_expressions;
use super::format::{check_blank_lines, check_characters, check_ids, check_line_kinds};
use super::inventory::get_base_relation;
use super::language::{LanguageContext, check_language};
use super::metadata::{check_metadata, iter_tokens};
use super::profile::Profile;
use super::relations::check_word;
use super::rows::{Lines, Row, UNSPECIFIED};
use super::selection::select_violations;
use super::tree::{BasicTree, check_references};
use super::violation::{Report, Violation, locate_slice};

/// A property of a sentence that is compared with other sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Features,
    EnhancedGraph,
    NoEnhancedGraph,
    Enhancement,
    EmptyNode,
    EnhancedOrphan,
    ParagraphStart,
    NoFinalSpace,
    SentenceId,
    ParallelId,
}

/// The facts of a sentence, each with the block-relative range that shows it.
pub(super) type Facts = Vec<(Fact, TextRange)>;

/// Returns the violations and the facts of `block`, a block of `document`.
pub(super) fn validate_block(
    document: &Document,
    block: &Block,
    profile: Profile,
    language: Option<LanguageContext<'_>>,
) -> (Vec<Violation>, Facts) {
    use SyntaxErrorKind::{MergeConflict, PlainText, TooManyWords};
    let is_left_to_syntax_check = block.errors.iter().any(|error| {
        !profile.is_strict || matches!(error.kind, MergeConflict | PlainText | TooManyWords)
    });
    if is_left_to_syntax_check || !document.has_standard_columns() {
        return Default::default();
    }
    let text = &*block.text;
    let tree = document.build_syntax_tree(block);
    let lines = Lines::from_tree(&tree);
    let is_finished = (lines.rows.iter().filter(|row| row.is_word()))
        .all(|row| ![row.upos, row.head, row.deprel].contains(&UNSPECIFIED));
    let mut report = Report::new(text);
    let mut facts = Vec::new();
    check_blank_lines(&tree, &lines, &mut report);
    if report.passes(|report| check_line_kinds(text, &lines, profile.is_strict, report)) {
        check_characters(&lines, &mut report);
        let has_valid_ids = report.passes(|report| check_ids(&lines.rows, report));
        if has_valid_ids && profile.level >= 2 && !lines.rows.is_empty() {
            check_annotation(&lines, profile, language, &mut report, &mut facts);
        }
    }
    if !is_finished && !profile.is_strict {
        facts.retain(|&(fact, _)| !matches!(fact, Fact::EnhancedGraph | Fact::NoEnhancedGraph));
    }
    let facts = facts.into_iter().map(|(fact, slice)| (fact, locate_slice(text, slice)));
    (select_violations(report.violations, text, profile, is_finished), facts.collect())
}

/// Runs the tests above level 1 on `lines`, and appends their facts to `facts`.
fn check_annotation<'a>(
    lines: &Lines<'a>,
    profile: Profile,
    language: Option<LanguageContext<'_>>,
    report: &mut Report<'a>,
    facts: &mut Vec<(Fact, &'a str)>,
) {
    let rows = &lines.rows[..];
    if !report.passes(|report| check_references(rows, !profile.is_strict, report)) {
        return;
    }
    let tree = BasicTree::from_rows(rows);
    if !report.passes(|report| tree.check_shape(report)) {
        return;
    }
    let mut has_valid_features = true;
    for row in rows {
        has_valid_features &= check_columns(row, report);
        if !row.is_multiword_token() {
            check_deps(row, report);
        }
    }
    if !has_valid_features {
        return;
    }
    let metadata = check_metadata(lines, report);
    facts.extend(metadata.sentence_id.map(|id| (Fact::SentenceId, id)));
    facts.extend(metadata.parallel_id.map(|id| (Fact::ParallelId, id)));
    facts.extend(metadata.paragraph_start.map(|comment| (Fact::ParagraphStart, comment)));
    collect_row_facts(rows, facts);
    if facts.iter().any(|&(fact, _)| fact == Fact::EnhancedGraph) {
        check_graph(rows, report);
    }
    if profile.level >= Test::ZeroIsNotRoot.level() {
        for index in 0..tree.words.len() {
            check_word(&tree, index, report);
            check_expressions(&tree, index, report);
        }
    }
    if let Some(language) = language {
        check_language(language, rows, &tree, report);
    }
}

/// Appends the facts of `rows`, which is not empty, to `facts`.
fn collect_row_facts<'a>(rows: &[Row<'a>], facts: &mut Vec<(Fact, &'a str)>) {
    let iter_nodes = || rows.iter().filter(|row| !row.is_multiword_token());
    let mut add = |fact, slice: Option<&'a str>| facts.extend(slice.map(|slice| (fact, slice)));
    add(Fact::Features, iter_nodes().map(|row| row.feats).find(|&feats| feats != UNSPECIFIED));
    match iter_nodes().find(|row| row.is_empty_node() || row.deps != UNSPECIFIED) {
        Some(row) => add(Fact::EnhancedGraph, Some(row.deps)),
        None => add(Fact::NoEnhancedGraph, Some(rows[0].deps)),
    }
    add(Fact::Enhancement, iter_nodes().find(|row| has_enhancement(row)).map(|row| row.deps));
    add(Fact::EmptyNode, iter_nodes().find(|row| row.is_empty_node()).map(|row| row.id));
    let mut relations = iter_nodes().flat_map(Row::iter_enhanced_arcs).map(|(_, label)| label);
    add(Fact::EnhancedOrphan, relations.find(|label| get_base_relation(label) == "orphan"));
    let last_token = iter_tokens(rows).last();
    add(Fact::NoFinalSpace, last_token.filter(|row| !row.has_space_after()).map(|row| row.misc));
}
