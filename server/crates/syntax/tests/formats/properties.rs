//! Property tests that hold for every text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use treewright_syntax::{Document, Format, Layout, write_sentence};

use crate::assertions::{
    apply_all_fixes, apply_annotation, collect_annotations, compute_text_edits, extract_annotation,
    format_errors, format_text, read_document, strip_whitespace,
};
use crate::generators::{
    any_edge_case_sentence, any_format, any_fragment_sequence, any_random_bytes,
    generate_annotation, generate_unformatted_sentence,
};
use crate::syntax_tree::assert_lossless;

/// Generates a file of valid sentences, with LF or CRLF.
fn any_valid_file(format: Format) -> impl Strategy<Value = String> {
    (vec(any_random_bytes(), 1..4), select(&["\n", "\r\n"][..])).prop_map(
        move |(sentences, line_ending)| {
            let text: String = sentences
                .iter()
                .map(|random_bytes| generate_unformatted_sentence(format, random_bytes))
                .collect();
            text.replace('\n', line_ending)
        },
    )
}

/// Generates a valid file with an arbitrary insertion, or arbitrary text.
fn any_file(format: Format) -> impl Strategy<Value = String> {
    let mutated = (any_valid_file(format), any::<Index>(), any_fragment_sequence(format, 2))
        .prop_map(|(mut text, position, inserted_text)| {
            text.insert_str(text.floor_char_boundary(position.index(text.len())), &inserted_text);
            text
        });
    prop_oneof![mutated, any_fragment_sequence(format, 40), ".*"]
}

fn any_format_and_file() -> impl Strategy<Value = (Format, String)> {
    any_format().prop_flat_map(|format| (Just(format), any_file(format)))
}

fn assert_blocks_cover_text(document: &Document, text: &str) {
    let mut start = 0;
    for (index, block) in document.blocks().iter().enumerate() {
        assert_eq!(document.get_block_offset(index), start);
        assert!(text[start..].starts_with(&*block.text));
        assert!(block.errors.iter().all(|error| block.text.get(error.range.to_range()).is_some()));
        start += block.text.len();
    }
    assert_eq!(start, text.len());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1990),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_cover_any_text_before_and_after_fixes((format, text) in any_format_and_file()) {
        assert_blocks_cover_text(&read_document(format, &text), &text);
        let text = apply_all_fixes(format, &text);
        assert_blocks_cover_text(&read_document(format, &text), &text);
    }

    #[test]
    fn tokens_and_trivia_tile_any_text((format, text) in any_format_and_file()) {
        let document = read_document(format, &text);
        for block in document.blocks() {
            assert_lossless(&document.build_syntax_tree(block));
        }
    }

    #[test]
    fn annotation_tree_of_any_block_agrees_with_its_sentence((format, text) in any_format_and_file()) {
        let document = read_document(format, &text);
        for block in document.blocks() {
            let tree = document.build_annotation_tree(block);
            for &node in tree.nodes() {
                prop_assert!(tree.get_tokens(node).end as usize <= tree.words().len());
            }
            if let Some(sentence) = &block.sentence {
                prop_assert_eq!(tree.words().len(), sentence.words.len());
                prop_assert_eq!(tree.find_sentence_id().map(|id| id.value), sentence.id.as_deref());
            }
        }
    }

    #[test]
    fn incremental_edits_equal_a_full_read(
        (format, mut text, edits) in any_format().prop_flat_map(|format| {
            (Just(format), any_file(format), vec((any::<Index>(), 0..12usize, any_fragment_sequence(format, 3)), 1..8))
        })
    ) {
        let mut document = read_document(format, &text);
        for (position, length, inserted_text) in edits {
            let start = text.floor_char_boundary(position.index(text.len() + 1));
            let bytes = start..text.floor_char_boundary(start + length);
            let mut blocks = document.blocks().to_vec();
            let change = document.apply_edit(bytes.clone(), &inserted_text);
            text.replace_range(bytes, &inserted_text);
            let fresh = read_document(format, &text);
            prop_assert_eq!(document.blocks(), fresh.blocks());
            assert_blocks_cover_text(&document, &text);
            let added = &document.blocks()[change.start_index..][..change.added_count];
            let removed = change.start_index..change.start_index + change.removed_count;
            blocks.splice(removed, added.iter().cloned());
            prop_assert_eq!(blocks, fresh.blocks());
        }
    }

    #[test]
    fn written_sentence_round_trips(
        (layout, sentence) in select(&[Layout::WcaRows, Layout::WcaLines, Layout::Brackets, Layout::Conllu][..])
            .prop_flat_map(|layout| (Just(layout), any_edge_case_sentence(layout.format()))),
        id in select(&[None, Some("a-1"), Some("x (2) \\")][..]),
    ) {
        let text = write_sentence(layout, id, &sentence.0, &sentence.1);
        let document = read_document(layout.format(), &text);
        prop_assert_eq!(collect_annotations(&document), [sentence], "{}", text);
        prop_assert_eq!(document.blocks()[0].sentence.as_ref().unwrap().id.as_deref(), id);
    }

    #[test]
    fn annotation_edits_change_only_the_annotation(
        (format, text) in any_format().prop_flat_map(|format| (Just(format), any_valid_file(format))),
        block_choice in any::<Index>(),
        random_bytes in any_random_bytes(),
    ) {
        let document = read_document(format, &text);
        prop_assert_eq!(format_errors(&document), [""; 0]);
        let index = block_choice.index(document.blocks().len());
        let old = extract_annotation(document.blocks()[index].sentence.as_ref().unwrap());
        let new = generate_annotation(format, &old.0, &random_bytes);
        let edited = apply_annotation(&document, index, &new);
        let count_indices = |text: &str| text.matches("-1").count() + text.matches("=2").count();
        let has_index = format == Format::Brackets && count_indices(&document.blocks()[index].text) > 0;
        if has_index && edited == text {
            return Ok(());
        }
        prop_assert!(!has_index || count_indices(&edited) == count_indices(&text), "{}", edited);
        let reread = read_document(format, &edited);
        let mut expected = collect_annotations(&document);
        expected[index] = new.clone();
        prop_assert_eq!(collect_annotations(&reread), expected, "{}", edited);
        prop_assert_eq!(compute_text_edits(&reread, index, &new.0, &new.1), [], "{}", edited);
        prop_assert_eq!(edited.matches("kept").count(), text.matches("kept").count());
        prop_assert_eq!(edited.matches('\r').count(), edited.matches('\n').count() * usize::from(text.contains('\r')));
        for other_index in (0..document.blocks().len()).filter(|&other_index| other_index != index) {
            prop_assert_eq!(&reread.blocks()[other_index], &document.blocks()[other_index]);
        }
    }

    #[test]
    fn formatting_is_idempotent_and_changes_only_whitespace((format, text) in any_format_and_file()) {
        let (original, formatted) = (read_document(format, &text), format_text(format, &text));
        let edited = read_document(format, &formatted);
        prop_assert_eq!(collect_annotations(&edited), collect_annotations(&original), "{}", formatted);
        prop_assert_eq!(format_errors(&edited).len(), format_errors(&original).len());
        let strip_separators = |text: &str| strip_whitespace(text).replace([',', '\u{feff}'], "");
        prop_assert_eq!(strip_separators(&formatted), strip_separators(&text));
        prop_assert_eq!(format_text(format, &formatted), formatted);
    }

    #[test]
    fn plain_text_conversion_gives_valid_sentences_and_keeps_all_characters(
        format in any_format(),
        rest in "[a-zA-Zé犬0-9 .,!?:/'\"()*%_\\\\-]{0,60}",
    ) {
        let text = format!("Dogs bark at cats {rest}.\n");
        prop_assume!(!rest.contains("))"));
        let converted = read_document(format, &apply_all_fixes(format, &text));
        prop_assert_eq!(format_errors(&converted), [""; 0]);
        let words = collect_annotations(&converted).into_iter().flat_map(|(words, _)| words);
        prop_assert_eq!(words.map(|word| word.form.as_str()).collect::<String>(), strip_whitespace(&text));
    }
}
