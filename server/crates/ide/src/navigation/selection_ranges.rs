//! Selection ranges, which expand from the cursor one phrase at a time.

use std::iter::successors;

use treewright_base::{TextRange, TokenRange};
use treewright_lint::FileContext;
use treewright_syntax::{Action, Annotation, Dependency, Format, Tree};
use treewright_workspace::SentenceContext;

use crate::names::find_name_at;

/// Returns strictly nested ranges around `offset` of the file, innermost first: the name, the word,
/// each phrase, and the sentence.
pub fn compute_selection_ranges(file_context: FileContext<'_>, offset: usize) -> Vec<TextRange> {
    let Some(context) =
        SentenceContext::from_offset(file_context.corpus, file_context.file, offset)
    else {
        return Vec::new();
    };
    let block_start = context.offset();
    let name_range = find_name_at(file_context, offset).map(|(_, range)| range);
    let node_ranges = collect_candidate_ranges(&context, offset - block_start)
        .into_iter()
        .map(|range| range.offset_by(block_start));
    let mut ranges: Vec<TextRange> = Vec::new();
    for range in name_range.into_iter().chain(node_ranges) {
        let is_larger =
            ranges.last().is_none_or(|&inner| range != inner && range.contains_range(inner));
        if is_larger && range.contains_inclusive(offset) {
            ranges.push(range);
        }
    }
    ranges
}

/// Returns block-relative ranges of a word, phrases and the sentence, each before those that
/// contain it. They include all that contain `block_offset`.
fn collect_candidate_ranges(context: &SentenceContext<'_>, block_offset: usize) -> Vec<TextRange> {
    if context.format() == Format::Brackets {
        let tree = context.annotation_tree();
        return tree.nodes().iter().rev().filter_map(|&node| tree.get_range(node)).collect();
    }
    let word_ranges = collect_word_ranges(context, block_offset);
    let word_index =
        word_ranges.iter().rposition(|range| range.start as usize <= block_offset).unwrap_or(0);
    let get_text_range = |words: TokenRange| {
        word_ranges[words.start as usize].cover(word_ranges[words.end as usize - 1])
    };
    let mut ranges = vec![word_ranges[word_index]];
    match context.build_tree() {
        Tree::Phrases(phrases) => {
            ranges.extend(phrases.iter().rev().map(|phrase| get_text_range(phrase.words)));
        }
        Tree::Dependencies(arcs) => {
            let subtrees = collect_enclosing_subtrees(&arcs, word_index);
            ranges.extend(subtrees.into_iter().map(get_text_range));
        }
    }
    ranges.push(context.sentence.range);
    ranges
}

/// Returns the block-relative range of each word's row. In the three-line `.wca` layout,
/// returns each word's part of the line that contains `block_offset`.
fn collect_word_ranges(context: &SentenceContext<'_>, block_offset: usize) -> Vec<TextRange> {
    let words = context.words();
    match &context.sentence.annotation {
        Annotation::Actions(actions) if !context.has_row_layout() => {
            let action_ranges: Vec<TextRange> = actions
                .chunk_by(|_, next| next.action != Action::Shift)
                .map(|group| group[0].range.cover(group[group.len() - 1].range))
                .collect();
            let class_ranges = words.iter().map(|word| word.class_range).collect();
            let is_cursor_line = |ranges: &Vec<TextRange>| {
                ranges.len() == words.len()
                    && ranges[0].cover(ranges[ranges.len() - 1]).contains_inclusive(block_offset)
            };
            [action_ranges, class_ranges]
                .into_iter()
                .find(is_cursor_line)
                .unwrap_or_else(|| words.iter().map(|word| word.range).collect())
        }
        _ => words.iter().map(|word| context.get_line_range(word.range)).collect(),
    }
}

/// Returns the token range of the subtree of word `word_index`, and then of each of its ancestors.
fn collect_enclosing_subtrees(arcs: &[Option<Dependency>], word_index: usize) -> Vec<TokenRange> {
    let get_head = |&dependent: &usize| Some(arcs[dependent]?.head? as usize);
    let mut subtrees: Vec<TokenRange> =
        (0..arcs.len()).map(|index| TokenRange::new(index, index + 1)).collect();
    for dependent in 0..arcs.len() {
        let dependent_range = TokenRange::new(dependent, dependent + 1);
        for ancestor in successors(get_head(&dependent), get_head) {
            subtrees[ancestor] = subtrees[ancestor].cover(dependent_range);
        }
    }
    successors(Some(word_index), get_head).map(|ancestor| subtrees[ancestor]).collect()
}
