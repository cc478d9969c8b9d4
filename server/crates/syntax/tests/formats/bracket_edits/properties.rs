//! The laws of edits, on generated trees and on public treebanks.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use treewright_base::{TextEdit, TokenRange};
use treewright_syntax::{
    AnnotationTree, AttributeKind, Document, EditMode, Format, NodeId, TreeEdit, TreeEditError,
};

use crate::assertions::read_document;
use crate::bracket_edits::fixture::{describe_tree, is_sentence_edit};
use crate::bracket_edits::random_edits::generate_edit;
use crate::generators::generate_unformatted_sentence;
use crate::treebanks::read_corpus_files;

/// The text of each comment in [`DIALECT_SAMPLES`].
const COMMENT: &str = "remark!";
const DIALECT_SAMPLES: [&str; 3] = [
    "( (S (NP-SBJ-1 (D a) (N b)) (VP (V c) (NP-1 (-NONE- *)) (PP-2 (-NONE- *ICH*))) (PP-2 (P d))) )\n",
    "(S\n  (WNP-1 (W a)) ;; remark!\n  (S\n    (NP=2 (D b) (N c))\n    /* remark! */\n    (VP-2 (V d)\n      (NP (-NONE- *T*-1)))))\n",
    "( (CP (WNP-1 0)\n      (C er-er)\n      (IP-SUB (NP-SBJ-2 *T*-1)\n\t      (NP *-2)\n\t      (NP (D a-b) (N c-d))\n\t      (. .-.)))\n  (ID a,.1))\n\n",
];

/// Returns the indices that occur once in `tree`, or only in the text of its leaves.
fn collect_dangling_indices(tree: &AnnotationTree<'_>) -> BTreeSet<String> {
    let mut occurrences = BTreeMap::<&str, Vec<bool>>::new();
    for &node in tree.nodes() {
        let mut is_in_label = true;
        for attribute in tree.iter_attributes(node) {
            is_in_label &= attribute.kind != AttributeKind::LeafText;
            if matches!(attribute.kind, AttributeKind::Index | AttributeKind::GapIndex) {
                occurrences.entry(attribute.value).or_default().push(is_in_label);
            }
        }
    }
    occurrences.retain(|_, locations| locations.len() == 1 || !locations.contains(&true));
    occurrences.into_keys().map(String::from).collect()
}

/// Returns the token range of each node of `tree`, with the position of its first word.
fn collect_token_ranges(tree: &AnnotationTree<'_>) -> Vec<(TokenRange, Option<usize>)> {
    let find_first_word =
        |range: TokenRange| tree.get_position(*tree.words().get(range.start as usize)?);
    let ranges = tree.nodes().iter().map(|&node| tree.get_tokens(node));
    ranges.map(|range| (range, find_first_word(range))).collect()
}

/// Asserts that each subtree of `edited` that has the same nodes as in `original` has the same
/// text in `read`, apart from its indentation.
fn assert_untouched_nodes_keep_bytes(
    original: &AnnotationTree<'_>,
    edited: &AnnotationTree<'_>,
    read: &AnnotationTree<'_>,
) {
    let get_lines = |tree: &AnnotationTree<'_>, node| -> Vec<String> {
        tree.text()[tree.get_range(node).unwrap().to_range()]
            .lines()
            .map(|line| line.trim_start().into())
            .collect()
    };
    let mut untouched_nodes = BTreeSet::new();
    for (&node, &read_node) in edited.nodes().iter().zip(read.nodes()).skip(1).rev() {
        let has_same_value = |kind| original.get_value(node, kind) == edited.get_value(node, kind);
        if node.index() < original.id_count()
            && [AttributeKind::Label, AttributeKind::LeafText].into_iter().all(has_same_value)
            && original.get_children(node) == edited.get_children(node)
            && edited.get_children(node).iter().all(|child| untouched_nodes.contains(child))
        {
            untouched_nodes.insert(node);
            assert_eq!(
                get_lines(original, node),
                get_lines(read, read_node),
                "{}\n{}",
                original.text(),
                read.text()
            );
        }
    }
}

/// Applies up to `max_edit_count` random edits to block `index` of `old_document`, and asserts the
/// laws. Returns the error if no edit was written.
fn check_random_edits(
    old_document: &Document,
    index: usize,
    mode: EditMode,
    max_edit_count: usize,
    random: &mut Rng,
) -> Result<(), TreeEditError> {
    let mut document = old_document.clone();
    let old_blocks = old_document.blocks();
    let mut editor = old_document.create_editor(index, mode);
    let original = editor.tree().clone();
    let mut edits = Vec::new();
    let mut result = Ok(());
    for _ in 0..max_edit_count {
        let edit = generate_edit(editor.tree(), random);
        let description = describe_tree(editor.tree());
        result = editor.apply_edit(&edit);
        match result {
            Ok(()) => edits.push(edit),
            Err(_) => assert_eq!(describe_tree(editor.tree()), description),
        }
        if edits.last().is_some_and(is_sentence_edit) {
            break;
        }
    }
    if edits.is_empty() {
        return result;
    }
    let edited = editor.tree().clone();
    let old_count = 1 + usize::from(edits.last() == Some(&TreeEdit::MergeWithNextSentence));
    let text_edits = editor.finish()?;
    let old_text: String =
        old_blocks[index..][..old_count].iter().map(|block| &*block.text).collect();
    let new_text = TextEdit::apply_all(&text_edits, &old_text);
    let start = document.get_block_offset(index);
    document.apply_edit(start..start + old_text.len(), &new_text);

    let message = format!("{edits:?}\n{old_text}\n{new_text}");
    let blocks = document.blocks();
    let new_count = blocks.len() + old_count - old_blocks.len();
    let read_trees: Vec<_> = blocks[index..][..new_count]
        .iter()
        .map(|block| document.build_annotation_tree(block))
        .collect();
    let has_root = !edited.get_children(NodeId::SENTENCE).is_empty();
    if has_root {
        assert_eq!(
            new_count,
            1 + usize::from(matches!(edits.last(), Some(TreeEdit::SplitSentence { .. }))),
            "{message}"
        );
        assert!(
            blocks[..index] == old_blocks[..index]
                && blocks[index + new_count..] == old_blocks[index + old_count..],
            "{message}"
        );
        assert_eq!(
            new_text.matches(COMMENT).count(),
            old_text.matches(COMMENT).count(),
            "{message}"
        );
    }
    if has_root && !edits.iter().any(is_sentence_edit) {
        assert_eq!(describe_tree(&read_trees[0]), describe_tree(&edited), "{message}");
        assert_eq!(
            collect_token_ranges(&read_trees[0]),
            collect_token_ranges(&edited),
            "{message}"
        );
        assert_untouched_nodes_keep_bytes(&original, &edited, &read_trees[0]);
    }
    if mode == EditMode::Repairing {
        let count_dangling = |tree: &AnnotationTree<'_>| collect_dangling_indices(tree).len();
        let old_dangling_count: usize = old_blocks[index..][..old_count]
            .iter()
            .map(|block| count_dangling(&old_document.build_annotation_tree(block)))
            .sum();
        assert!(
            read_trees.iter().map(count_dangling).sum::<usize>() <= old_dangling_count,
            "{message}"
        );
    }
    Ok(())
}

#[test]
fn edited_text_reads_as_the_edited_tree_and_untouched_nodes_keep_their_bytes() {
    let mut written_count = 0;
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let random_bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(120).collect();
        let text = match DIALECT_SAMPLES.get(random.usize(..4)) {
            Some(sample) => sample.repeat(4),
            // The samples after it keep one edit from changing the dialect of the file.
            None => {
                generate_unformatted_sentence(Format::Brackets, &random_bytes)
                    + &DIALECT_SAMPLES[0].repeat(3)
            }
        };
        let text = text.replace('\n', if random.bool() { "\n" } else { "\r\n" });
        let mode = if random.bool() { EditMode::Repairing } else { EditMode::Verbatim };
        let result = check_random_edits(
            &read_document(Format::Brackets, &text),
            0,
            mode,
            random.usize(1..5),
            random,
        );
        written_count += usize::from(result.is_ok());
    }
    assert!(written_count > 2000, "{written_count}");
}

/// Writes 10,000 random edits to the treebank in `directory`. Most of those tried must succeed.
fn check_treebank_edits(directory: &str) {
    let random = &mut Rng::with_seed(1);
    let mut files = read_corpus_files(directory);
    files.sort_by(|(_, left), (_, right)| left.cmp(right));
    let documents: Vec<_> =
        files.iter().map(|(format, text)| read_document(*format, text)).collect();
    let mut refusal_counts = BTreeMap::<String, usize>::new();
    let mut written_count = 0;
    while written_count < 10_000 {
        let document = &documents[random.usize(..files.len())];
        let index = random.usize(..document.blocks().len());
        if document.blocks()[index].valid_sentence().is_some() {
            match check_random_edits(document, index, EditMode::Repairing, 1, random) {
                Ok(()) => written_count += 1,
                Err(error) => *refusal_counts.entry(error.to_string()).or_default() += 1,
            }
        }
    }
    assert!(refusal_counts.values().sum::<usize>() < 2500, "{refusal_counts:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn random_edits_of_icepahc_leave_no_dangling_index() {
    check_treebank_edits("icepahc-2011");
}

#[test]
#[ignore = "needs ../shared"]
fn random_edits_of_craft_leave_no_dangling_index() {
    check_treebank_edits("craft");
}
